#pragma once

#include "engine/mdd/state_space.hpp"

namespace microtome::mdd {

/// Calls `visit` with each set of reachable states that no step leaves and in which every state leads to every
/// other, until it returns false. States without successors are left out: `disabling` gives them all at once.
void for_each_cyclic_attractor(StateSpace& space, const std::function<bool(const StateSet&)>& visit);

}  // namespace microtome::mdd
