#include "boolean/model/wiring.hpp"

#include <set>

#include "rs/model/rules.hpp"

namespace microtome::boolean {
namespace {

std::vector<Wiring::Edge> edges_as_written(const rs::Model& model) {
  std::map<std::pair<Node, Node>, unsigned> signs;
  for (const rs::Reaction& reaction : model.reactions) {
    for (const rs::Term& product : reaction.products) {
      for (const rs::Term& term : reaction.reactants)
        signs[{product.entity, term.entity}] |= static_cast<unsigned>(Sign::Positive);
      for (const rs::Term& term : reaction.inhibitors)
        signs[{product.entity, term.entity}] |= static_cast<unsigned>(Sign::Negative);
    }
  }
  std::vector<Wiring::Edge> edges;
  edges.reserve(signs.size());
  for (const auto& [ends, sign] : signs) edges.push_back({ends.second, ends.first, static_cast<Sign>(sign)});
  return edges;
}

void keep_only(Wiring& wiring, const std::set<Node>& kept) {
  std::erase_if(wiring.vertices, [&](const Wiring::Vertex& vertex) { return !kept.contains(vertex.node); });
  std::erase_if(wiring.edges,
                [&](const Wiring::Edge& edge) { return !kept.contains(edge.from) || !kept.contains(edge.to); });
}

}  // namespace

void Wiring::mark(Node node, Mark value) {
  const auto vertex = std::ranges::lower_bound(vertices, node, {}, &Vertex::node);
  if (vertex != vertices.end() && vertex->node == node) vertex->mark = value;
}

void Wiring::mark(std::span<const Fact> facts) {
  for (const auto [node, on] : facts) mark(node, on ? Mark::On : Mark::Off);
}

void Wiring::mark_edge(Node from, Node to) {
  for (Edge& edge : edges) edge.is_marked = edge.is_marked || (edge.from == from && edge.to == to);
}

void Wiring::keep_upstream_of(std::span<const Node> nodes, std::uint64_t depth) {
  std::set<Node> kept(nodes.begin(), nodes.end());
  for (std::size_t before = 0; depth > 0 && std::exchange(before, kept.size()) < kept.size(); --depth) {
    const std::set<Node> targets = kept;
    for (const Edge& edge : edges) {
      if (targets.contains(edge.to)) kept.insert(edge.from);
    }
  }
  keep_only(*this, kept);
}

void Wiring::keep_marked() {
  std::erase_if(vertices, [](const Vertex& vertex) { return vertex.mark == Mark::None; });
  std::erase_if(edges, [](const Edge& edge) { return !edge.is_marked; });
}

Wiring wiring_of(const rs::Model& model, const Budget& budget) {
  Wiring wiring;
  const auto producers = rs::producers_of(model);
  const std::vector<Node> inputs = rs::inputs_of(model);
  for (Node node = 0; node < model.entity_count(); ++node)
    wiring.vertices.push_back(
        {node, model.network ? std::ranges::binary_search(inputs, node) : producers[node].empty()});
  if (rs::is_linear(model)) {
    wiring.edges = edges_as_written(model);
  } else {
    Functions functions;
    const std::vector<Function> rules = rs::functions_of(model, functions, budget);
    for (Node node = 0; node < rules.size(); ++node) {
      budget.check();
      if (model.network && !model.network->rules.contains(node)) continue;
      for (std::size_t i = 0; i < functions.support(rules[node]).size(); ++i)
        wiring.edges.push_back({functions.support(rules[node])[i], node, functions.signs(rules[node])[i]});
    }
  }
  for (const Node node : model.knocked_out) wiring.mark(node, Wiring::Mark::Off);
  for (const Node node : model.forced) wiring.mark(node, Wiring::Mark::On);
  return wiring;
}

}  // namespace microtome::boolean
