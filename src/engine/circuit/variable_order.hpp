#pragma once

#include <vector>

#include "engine/circuit/circuit.hpp"
#include "support/budget.hpp"

namespace microtome::engine {

/// The latches and inputs of a cone, in an order that tends to keep BDDs small.
std::vector<NodeId> variable_order(const Circuit& circuit, const std::vector<bool>& cone, const Budget& budget);

}  // namespace microtome::engine
