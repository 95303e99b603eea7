#pragma once

#include <cstdint>
#include <ranges>
#include <span>
#include <vector>

namespace microtome::engine {

/// A directed graph on the nodes 0, 1, ... Edges are numbered too, so data about them can lie in other arrays.
struct Digraph {
  /// The edges of node n are `starts[n]` to `starts[n + 1]` - 1.
  std::vector<std::uint64_t> starts{0};
  std::vector<std::uint32_t> targets;

  std::size_t size() const { return starts.size() - 1; }
  auto edges_of(std::uint32_t node) const { return std::views::iota(starts[node], starts[node + 1]); }
  std::span<const std::uint32_t> successors(std::uint32_t node) const {
    return {targets.data() + starts[node], targets.data() + starts[node + 1]};
  }
  /// Adds a node, whose edges are the targets pushed since the last one.
  void end_node() { starts.push_back(targets.size()); }
};

/// The same nodes with every edge turned round.
Digraph reversed(const Digraph& graph);

/// Which nodes a path leads to from one of `sources`, these included.
std::vector<bool> reachable_from(const Digraph& graph, std::vector<bool> sources);

struct StrongComponents {
  /// Each node's component. No edge leads to a component with a higher number.
  std::vector<std::uint32_t> of;
  /// For each component, whether it holds an edge, so that a run can stay in it for ever.
  std::vector<bool> cyclic;
  /// For each component, whether no edge leaves it.
  std::vector<bool> terminal;

  std::size_t size() const { return cyclic.size(); }
};

/// Tarjan's algorithm, without recursion.
StrongComponents strong_components(const Digraph& graph);

}  // namespace microtome::engine
