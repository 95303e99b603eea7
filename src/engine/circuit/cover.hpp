#pragma once

#include <vector>

#include "engine/circuit/circuit.hpp"
#include "support/budget.hpp"

namespace microtome::engine {

/// An "and" of signals.
using Cube = std::vector<Signal>;

/// Few gates for the "or" of `cubes`. Published models list a rule row by row of its truth table, so a function
/// of few signals is first rewritten as an irredundant cover. The cover is then factored.
Signal sum_of_products(Circuit& circuit, std::vector<Cube> cubes, const Budget& budget);

}  // namespace microtome::engine
