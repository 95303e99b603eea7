#include "cspoz/slice/flow_graph.hpp"

#include <map>
#include <set>

#include "support/sorted.hpp"

namespace microtome::cspoz {
namespace {

using NodeKind = Node::Kind;

std::vector<NodeId> bodies_called(const Class& spec, const Node& node) {
  std::vector<NodeId> bodies;
  for (const Equation& equation : spec.equations) {
    if (node.kind == NodeKind::Call && equation.name == node.label) bodies.push_back(equation.body);
  }
  return bodies;
}

class FlowBuilder {
 public:
  explicit FlowBuilder(const Class& spec) : spec_(spec) {}

  FlowGraph build() {
    for (const Equation& equation : spec_.equations) {
      if (spec_.nodes[equation.body].kind >= NodeKind::Events) continue;
      starts_[equation.body] = add({"start " + equation.left});
      place(equation.body, 1);
      graph_.edges.emplace_back(starts_[equation.body], entries_[equation.body]);
    }
    for (const auto& [node, vertex] : entries_) connect(node, vertex);
    sort_unique(graph_.edges);
    return std::move(graph_);
  }

 private:
  std::uint32_t add(FlowGraph::Vertex vertex) {
    graph_.vertices.push_back(std::move(vertex));
    return static_cast<std::uint32_t>(graph_.vertices.size() - 1);
  }

  void place(NodeId id, int depth) {
    const Node& node = spec_.nodes[id];
    entries_[id] = add({node.kind == NodeKind::Call ? "call " + node.label : node.label, id, depth});
    for (const NodeId branch : branches_of(spec_, id))
      place(branch, depth + (node.kind == NodeKind::Prefix ? 0 : 1));
    if (node.kind == NodeKind::Parallel) joins_[id] = add({"end " + node.label, std::nullopt, depth});
  }

  void connect(NodeId id, std::uint32_t vertex) {
    const Node& node = spec_.nodes[id];
    for (const NodeId body : bodies_called(spec_, node)) {
      if (starts_.contains(body)) graph_.edges.emplace_back(vertex, starts_.at(body));
    }
    const std::vector<NodeId> branches = branches_of(spec_, id);
    for (std::size_t i = 0; i < branches.size(); ++i) {
      std::set<NodeId> seen;
      if (node.kind == NodeKind::Sequence && i > 0) {
        lead_on(branches[i - 1], entries_.at(branches[i]), seen);
        continue;
      }
      graph_.edges.emplace_back(vertex, entries_.at(branches[i]));
      if (node.kind == NodeKind::Parallel) lead_on(branches[i], joins_.at(id), seen);
    }
  }

  /// Adds an edge to `next` from each place where a process terminates.
  void lead_on(NodeId id, std::uint32_t next, std::set<NodeId>& seen) {
    if (!seen.insert(id).second || !entries_.contains(id)) return;
    const Node& node = spec_.nodes[id];
    if (node.kind == NodeKind::Skip || node.kind == NodeKind::Parallel) {
      graph_.edges.emplace_back(node.kind == NodeKind::Skip ? entries_.at(id) : joins_.at(id), next);
      return;
    }
    std::vector<NodeId> last = node.kind == NodeKind::Call ? bodies_called(spec_, node) : branches_of(spec_, id);
    if (node.kind == NodeKind::Sequence && !last.empty()) last = {last.back()};
    for (const NodeId inner : last) lead_on(inner, next, seen);
  }

  const Class& spec_;
  FlowGraph graph_;
  /// Vertices, by node.
  std::map<NodeId, std::uint32_t> entries_;
  std::map<NodeId, std::uint32_t> starts_;
  std::map<NodeId, std::uint32_t> joins_;
};

}  // namespace

FlowGraph flow_graph(const Class& spec) {
  return FlowBuilder(spec).build();
}

std::vector<bool> nodes_under(const Class& spec, NodeId node, bool first_only) {
  std::vector<bool> under(spec.nodes.size());
  for (std::vector<NodeId> pending{node}; !pending.empty();) {
    const NodeId id = pending.back();
    pending.pop_back();
    if (under[id]) continue;
    under[id] = true;
    if (first_only && spec.nodes[id].kind == NodeKind::Prefix) continue;
    for (const NodeId operand : spec.nodes[id].operands) pending.push_back(operand);
    for (const NodeId body : bodies_called(spec, spec.nodes[id])) pending.push_back(body);
  }
  return under;
}

std::vector<NodeId> branches_of(const Class& spec, NodeId node) {
  std::vector<NodeId> branches = spec.nodes[node].operands;
  std::erase_if(branches, [&](NodeId operand) { return spec.nodes[operand].kind >= NodeKind::Events; });
  return branches;
}

}  // namespace microtome::cspoz
