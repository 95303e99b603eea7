#include "cspoz/commands/reports/graphs.hpp"

#include <fmt/core.h>

#include <array>
#include <ostream>

#include "output/dot.hpp"

namespace microtome::cspoz {
namespace {

struct EdgeLook {
  std::string_view kind;
  std::string_view colour;
  std::string_view style;
};

/// In the order of Dependence::Kind.
constexpr auto edge_looks = std::to_array<EdgeLook>({{"control", colour::vermilion, "style=solid"},
                                                     {"data", colour::blue, "style=dashed"},
                                                     {"interference", colour::green, "style=dotted, penwidth=2"},
                                                     {"synchronisation", colour::orange, "style=bold, dir=both"},
                                                     {"flow", colour::grey, "style=solid"}});

}  // namespace

ClassGraph flow_picture(const Class& spec, const ClassSlice& slice) {
  const FlowGraph flow = flow_graph(spec);
  ClassGraph graph;
  for (const auto& vertex : flow.vertices) {
    const Node* node = vertex.node ? &spec.nodes[*vertex.node] : nullptr;
    const bool is_event = node != nullptr && node->kind == Node::Kind::Prefix;
    graph.vertices.push_back({vertex.label, node != nullptr ? node->place.line() : 0, vertex.depth, is_event,
                              !is_event || !slice.removed[node->channels[0]]});
  }
  for (const auto& [from, to] : flow.edges) graph.edges.push_back({from, to, "flow"});
  return graph;
}

ClassGraph dependence_picture(const ClassSlicer& slicer, const ClassSlice& slice) {
  const Class& spec = slicer.spec();
  ClassGraph graph;
  for (OccurrenceId id = 0; id < spec.control.occurrences.size(); ++id) {
    const auto [node, channel] = spec.control.occurrences[id];
    graph.vertices.push_back(
        {occurrence_name(spec, id), spec.nodes[node].place.line(), 0, true, !slice.removed[channel]});
  }
  for (const NodeId node : slicer.graph().choices) {
    const std::size_t line = spec.nodes[node].place.line();
    graph.vertices.push_back({fmt::format("{} line {}", spec.nodes[node].label, line), line, 0, false, false});
  }
  for (const Dependence& edge : slicer.graph().edges) {
    if (!graph.vertices[edge.from].is_event && graph.vertices[edge.to].in_slice)
      graph.vertices[edge.from].in_slice = true;
    const std::string kind(edge_looks[static_cast<std::size_t>(edge.kind)].kind);
    const std::string variable = edge.carries_data() ? spec.variables[edge.variable].name : "";
    ClassGraph::Edge* last = graph.edges.empty() ? nullptr : &graph.edges.back();
    if (last != nullptr && last->from == edge.from && last->to == edge.to && last->kind == kind) {
      last->label += ", " + variable;
    } else {
      graph.edges.push_back({edge.from, edge.to, kind, variable});
    }
  }
  return graph;
}

void write_class_graph(JsonWriter& json, const ClassGraph& graph) {
  json.object([&] {
    json.key("nodes").objects(graph.vertices, [&](const ClassGraph::Vertex& vertex) {
      json.key("label").value(vertex.label);
      json.key("line").value(vertex.line);
      json.key("depth").value(vertex.depth);
      json.key("event").value(vertex.is_event);
      json.key("in_slice").value(vertex.in_slice);
    });
    json.key("edges").objects(graph.edges, [&](const ClassGraph::Edge& edge) {
      json.key("from").value(edge.from);
      json.key("to").value(edge.to);
      json.key("kind").value(edge.kind);
      json.key("label").value(edge.label);
    });
  });
}

void write_class_dot(const Destination& to, const ClassGraph& graph) {
  std::ostream& out = to.stream;
  begin_digraph(to);
  for (std::size_t i = 0; i < graph.vertices.size(); ++i) {
    const ClassGraph::Vertex& vertex = graph.vertices[i];
    out << fmt::format("  n{} [label={}, shape={}, style=\"{}\", fillcolor=\"{}\"];\n", i, dot_text(vertex.label),
                       vertex.is_event ? "box" : "ellipse", vertex.in_slice ? "filled" : "dashed",
                       vertex.is_event ? colour::sky : "white");
  }
  std::string legend = "Blue events are in the slice; dashed ones are removed.";
  for (const EdgeLook& look : edge_looks) {
    bool drawn = false;
    for (const ClassGraph::Edge& edge : graph.edges) {
      if (edge.kind != look.kind) continue;
      drawn = true;
      out << fmt::format("  n{} -> n{} [class={}, label={}, color=\"{}\", {}];\n", edge.from, edge.to, look.kind,
                         dot_text(edge.label), look.colour, look.style);
    }
    if (drawn && look.kind != "flow") {
      const std::string_view style = look.style.substr(look.style.find('=') + 1);
      legend += fmt::format("\n{} edge: {}", style.substr(0, style.find(',')), look.kind);
    }
  }
  out << "  label=" << dot_text(legend) << ";\n}\n";
}

}  // namespace microtome::cspoz
