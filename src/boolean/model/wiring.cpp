#include "boolean/model/wiring.hpp"

#include <fmt/core.h>

#include <set>

#include "rs/model/levels.hpp"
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

/// An open rule has the regulations that the file declares for it.
void add_open_edges(Node node, const rs::BooleanNetwork::OpenRule& rule, Wiring& wiring) {
  for (const Node from : rule.graph->entities()) {
    const auto declared = std::ranges::find(rule.regulations, from, &rs::BooleanNetwork::Regulation::from);
    if (from < rs::BooleanNetwork::first_unknown)
      wiring.edges.push_back({from, node, declared != rule.regulations.end() ? declared->sign : Sign::Both});
  }
}

void keep_only(Wiring& wiring, const std::set<Node>& kept) {
  std::erase_if(wiring.vertices, [&](const Wiring::Vertex& vertex) { return !kept.contains(vertex.node); });
  std::erase_if(wiring.edges,
                [&](const Wiring::Edge& edge) { return !kept.contains(edge.from) || !kept.contains(edge.to); });
}

/// `marks` are those of the levels of a species, from level 1 up.
void describe_level(Wiring::Vertex& vertex, const std::vector<Wiring::Mark>& marks) {
  using Mark = Wiring::Mark;
  const auto least = marks.rend() - std::ranges::find(marks.rbegin(), marks.rend(), Mark::On);
  const auto most = std::ranges::find(marks, Mark::Off) - marks.begin();
  const bool is_bounded = most < std::ssize(marks);
  if (std::ranges::count(marks, Mark::Changing) > 0) {
    vertex.mark = Mark::Changing;
  } else if (least > 0) {
    vertex.mark = Mark::On;
    vertex.level = least == most ? fmt::format(" = {}", least) : fmt::format(" >= {}", least);
  } else if (is_bounded) {
    vertex.mark = Mark::Off;
    if (most > 0) vertex.level = fmt::format(" < {}", most + 1);
  }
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

void Wiring::merge_levels(const rs::Model& model) {
  std::map<Node, Node> first_of;
  std::map<Node, std::vector<Mark>> marks;
  for (Vertex& vertex : vertices) {
    const std::vector<Node> levels = rs::nodes_with(model, vertex.node);
    marks.try_emplace(levels[0], levels.size())
        .first->second[std::ranges::find(levels, vertex.node) - levels.begin()] = vertex.mark;
    first_of[vertex.node] = levels[0];
    vertex.node = levels[0];
  }
  std::set<Node> seen;
  std::erase_if(vertices, [&](const Vertex& vertex) { return !seen.insert(vertex.node).second; });
  for (Vertex& vertex : vertices) {
    if (marks[vertex.node].size() > 1) describe_level(vertex, marks[vertex.node]);
  }
  std::map<std::pair<Node, Node>, Edge> merged;
  for (const Edge& edge : edges) {
    const Edge own{first_of[edge.from], first_of[edge.to], edge.sign, edge.is_marked};
    // The levels of a species read each other only to stay in order, which is no regulation.
    if (own.from == own.to && edge.from != edge.to) continue;
    Edge& kept = merged.try_emplace({own.to, own.from}, own).first->second;
    if (kept.sign != own.sign) kept.sign = Sign::Both;
    kept.is_marked = kept.is_marked || own.is_marked;
  }
  edges.clear();
  for (const auto& entry : merged) edges.push_back(entry.second);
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
      if (model.network && model.network->open_rules.contains(node))
        add_open_edges(node, model.network->open_rules.at(node), wiring);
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
