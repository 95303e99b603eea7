#pragma once

#include "crn/commands/reports/explanation.hpp"
#include "crn/suite/study.hpp"
#include "crn/suite/verdict.hpp"

namespace microtome::crn {

/// The result of `test`.
struct TestResults {
  const Suite& suite;
  const Plan& plan;
  Results results;
  /// By test; only one that fails has a counterexample.
  std::vector<Score> scores;
  std::vector<std::optional<Counterexample>> counterexamples;
  Verdict verdict = Verdict::Pass;
};

/// `tested` must outlive the report.
Report test_report(const TestResults& tested);

}  // namespace microtome::crn
