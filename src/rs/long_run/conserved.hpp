// The analyses of Azimi, Gratie, Ivanov and Petre, "Dependency graphs and mass conservation in reaction
// systems" (2015), which brsim offers. No context is used.
#pragma once

#include "rs/model/model.hpp"
#include "support/budget.hpp"

namespace microtome::rs {

/// A set of entities is a number, whose bit i stands for `support[i]`.
struct Conservation {
  /// The entities that are a reactant or a product somewhere, in order of name.
  std::vector<EntityId> support;
  /// The behaviour graph: the result of each set.
  std::vector<std::uint32_t> successors;
  /// The sets that a state meets exactly when its result does.
  std::vector<std::uint32_t> conserved;
  /// For each entity, the others that cannot be in a conserved set that lacks it.
  std::vector<std::uint32_t> dependents;
};

/// Throws InputError for a timed or linear model, and LimitReached for a large support.
Conservation find_conservation(const Model& model, const Budget& budget);

}  // namespace microtome::rs
