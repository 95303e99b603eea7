#pragma once

#include "crn/suite/explain.hpp"
#include "output/report.hpp"

namespace microtome::crn {

struct Counterexample {
  Explanation explanation;
  /// The shell command that fails in the same way.
  std::string replay;
};

void print_counterexample(Terminal& out, const Suite& suite, const Test& test, const Counterexample& example);
/// Writes members.
void write_counterexample(JsonWriter& json, const Suite& suite, const Test& test, const Counterexample& example);

/// The member "estimates" of a hyper test's case.
void write_estimates(JsonWriter& json, const Test& test, const Outcome& outcome);

}  // namespace microtome::crn
