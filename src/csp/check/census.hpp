#pragma once

#include "csp/check/engine_choice.hpp"

namespace microtome::csp {

/// The size of a process's state graph, in decimal numbers.
struct Census {
  std::string states;
  std::string transitions;
  /// States that can do nothing, other than the one after termination.
  std::string deadlocks;
  Engine engine = Engine::Explicit;
};

Census take_census(Network& network, Engine engine);

}  // namespace microtome::csp
