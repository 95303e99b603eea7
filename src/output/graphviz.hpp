#pragma once

#include <string>

#include "support/budget.hpp"

namespace microtome {

/// Lays out a DOT graph with Graphviz's `dot`, and returns the SVG.
std::string draw_with_graphviz(const std::string& graph, const Budget& budget);

}  // namespace microtome
