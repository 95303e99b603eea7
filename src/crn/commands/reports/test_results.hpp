#pragma once

#include "crn/suite/study.hpp"
#include "crn/suite/verdict.hpp"
#include "crn/commands/reports/explanation.hpp"

namespace microtome::report {

/// The result of `test`.
struct TestResults {
  const crn::Suite& suite;
  const crn::Plan& plan;
  crn::Results results;
  /// By test; only one that fails has a counterexample.
  std::vector<crn::Score> scores;
  std::vector<std::optional<Counterexample>> counterexamples;
  crn::Verdict verdict = crn::Verdict::Pass;
};

/// `tested` must outlive the report.
Report test_report(const TestResults& tested);

}  // namespace microtome::report
