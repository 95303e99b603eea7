#pragma once

#include "rs/check/answer.hpp"
#include "support/budget.hpp"

namespace microtome::rs {

/// Exact, in decimal. A state is a result, the products on their way, and where the environment is.
struct StateCounts {
  Engine engine = Engine::Auto;
  std::string states;
  /// States in which the environment has no move.
  std::string deadlocks;
  /// Only explicit search counts these.
  std::optional<std::string> transitions;
};

/// Uncertain parts are as in a run. `wanted` is not Sat.
StateCounts count_reachable(const Model& model, Engine wanted, const Budget& budget);

}  // namespace microtome::rs
