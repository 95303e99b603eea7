#pragma once

#include "crn/suite/explain.hpp"
#include "output/report.hpp"

namespace microtome::report {

struct Counterexample {
  crn::Explanation explanation;
  /// The shell command that fails in the same way.
  std::string replay;
};

void print_counterexample(Terminal& out, const crn::Suite& suite, const crn::Test& test,
                          const Counterexample& example);
/// Writes members.
void write_counterexample(JsonWriter& json, const crn::Suite& suite, const crn::Test& test,
                          const Counterexample& example);

/// The member "estimates" of a hyper test's case.
void write_estimates(JsonWriter& json, const crn::Test& test, const crn::Outcome& outcome);

}  // namespace microtome::report
