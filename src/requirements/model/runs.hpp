// Single runs, and why a fact holds on one.
#pragma once

#include <map>

#include "requirements/model/model.hpp"
#include "support/budget.hpp"

namespace microtome::requirements {

/// By step: the values that some variables are to take where they may take any.
using Schedule = std::vector<std::map<VariableId, Value>>;

struct Run {
  std::vector<State> states;
  /// The step whose state comes again after the last.
  std::optional<std::size_t> loop_start;
  bool made_choices = false;
};

/// Whatever the requirements and the schedule leave open is drawn at random.
Run simulate(const Model& model, const Schedule& schedule, std::size_t steps, std::uint64_t seed,
             const Budget& budget);

/// A variable at a step.
struct Cause {
  std::size_t step = 0;
  VariableId variable = 0;

  auto operator<=>(const Cause&) const = default;
};

/// The values that decide the assertion at a step, and all that the requirements which set them rest on. The
/// earliest comes first.
std::vector<Cause> causes_of(const Model& model, std::span<const State> run, std::size_t step,
                             const logic::Formula& assertion);

/// The comparisons whose values suffice to give the assertion its value.
std::vector<logic::AtomId> deciding_comparisons(const Model& model, const logic::Formula& assertion,
                                                const State& state);

}  // namespace microtome::requirements
