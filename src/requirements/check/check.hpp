#pragma once

#include "engine/property_result.hpp"
#include "requirements/model/runs.hpp"
#include "support/finding.hpp"

namespace microtome::requirements {

struct CheckResult : engine::PropertyResult {
  logic::Formula formula;
  /// A counterexample, or for a property about some run a witness.
  std::optional<Run> run;
  /// The assertions that the run shows to have their values, each with its step.
  std::vector<std::pair<std::size_t, logic::Formula>> findings;
  /// For a property that holds: a premise in it that is never true.
  std::optional<logic::Formula> idle_premise;
};

/// A property holds if it does in every first state. A limit gives the verdict Unknown.
CheckResult check(const Model& model, const Property& property, const Budget& budget);

/// The number of reachable states, as a decimal. A state has the past of each variable whose changes are read.
std::string count_states(const Model& model, const Budget& budget);

struct Finding {
  const LintRule* rule = nullptr;
  VariableId variable = 0;
  Diagnostic diagnostic;
};

/// What is doubtful in some state, reachable or not, with such a state.
std::vector<Finding> lint(const Model& model, const Budget& budget);

}  // namespace microtome::requirements
