#pragma once

#include "cspoz/model/class.hpp"

namespace microtome::cspoz {

/// The control-flow graph of the CSP part as it was written, in the order of the text.
struct FlowGraph {
  struct Vertex {
    std::string label;
    /// Nothing for the start of an equation and the exit of a parallel operator.
    std::optional<NodeId> node;
    /// How many operators with branches enclose it.
    int depth = 0;
  };
  std::vector<Vertex> vertices;
  std::vector<std::pair<std::uint32_t, std::uint32_t>> edges;
};

FlowGraph flow_graph(const Class& spec);

/// Which nodes `node` holds or calls, itself included. With `first_only`, none that follows an event.
std::vector<bool> nodes_under(const Class& spec, NodeId node, bool first_only = false);

/// The operands that are processes.
std::vector<NodeId> branches_of(const Class& spec, NodeId node);

}  // namespace microtome::cspoz
