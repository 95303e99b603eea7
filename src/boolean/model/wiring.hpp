// The signed diagram of which node regulates which.
#pragma once

#include "boolean/model/network.hpp"

namespace microtome::boolean {

struct Wiring {
  enum class Mark : std::uint8_t { None, Off, On, Changing };
  struct Vertex {
    Node node = 0;
    bool is_input = false;
    Mark mark = Mark::None;
    /// For a species whose levels are merged: what the marks say of it, such as " >= 2".
    std::string level;
  };
  struct Edge {
    Node from = 0;
    Node to = 0;
    Sign sign = Sign::Positive;
    /// Whether it is a part of the explanation that is drawn.
    bool is_marked = false;
  };

  std::vector<Vertex> vertices;
  std::vector<Edge> edges;
  /// What the marks show.
  std::string caption;

  void mark(Node node, Mark value);
  void mark(std::span<const Fact> facts);
  void mark_edge(Node from, Node to);
  /// Keeps the nodes from which at most `depth` regulations lead to one of these.
  void keep_upstream_of(std::span<const Node> nodes, std::uint64_t depth);
  /// Keeps only the nodes and the edges that are marked.
  void keep_marked();
  /// Makes one vertex of the levels of each species, as its authors drew it. This comes after all marking.
  void merge_levels(const rs::Model& model);
};

/// Has the regulators that have an effect, which may be fewer than a rule names. In a reaction system with levels,
/// every reactant and inhibitor counts. Held nodes are marked, and keep their edges.
Wiring wiring_of(const rs::Model& model, const Budget& budget);

}  // namespace microtome::boolean
