#pragma once

#include <vector>

#include "engine/circuit/circuit.hpp"
#include "support/budget.hpp"

namespace microtome::engine {

/// The latches and inputs of a cone, in an order that tends to keep BDDs small. `control` is as in Guidance.
std::vector<NodeId> variable_order(const Circuit& circuit, const std::vector<bool>& cone,
                                   const std::vector<Signal>& control, const Budget& budget);

}  // namespace microtome::engine
