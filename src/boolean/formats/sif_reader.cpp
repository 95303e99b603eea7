// A line reads "A 1 B" or "A -1 B", and may list further targets. Tables of edges often have the sign last.
#include <fmt/core.h>

#include "boolean/formats/network_builder.hpp"
#include "boolean/formats/readers.hpp"
#include "support/text.hpp"

namespace microtome::boolean {
namespace {

using engine::Sign;

std::optional<Sign> sign_named(std::string_view field) {
  constexpr std::string_view positive = "1 +1 + activate activates activation positive stimulation up-regulates";
  constexpr std::string_view negative =
      "-1 - inhibit inhibits inhibition negative represses repression down-regulates";
  const std::string word = lower_case(field);
  if (std::ranges::count(split_words(positive), word) > 0) return Sign::Positive;
  return std::ranges::count(split_words(negative), word) > 0 ? std::optional(Sign::Negative) : std::nullopt;
}

/// As in Cytoscape, names may have blanks if tabs stand between them.
std::vector<std::string_view> edge_fields(std::string_view line) {
  const std::size_t separator = line.find_first_of("\t,;");
  std::vector<std::string_view> fields =
      separator == std::string_view::npos ? split_words(line) : split(line, line[separator]);
  std::erase(fields, "");
  if (fields.size() == 2) fields = split_words(line);
  for (std::string_view& field : fields) {
    if (field.size() > 2 && field.starts_with('"') && field.ends_with('"'))
      field = field.substr(1, field.size() - 2);
  }
  return fields;
}

/// CellNOpt draws a conjunction as a node "and1", "and2" and so on.
bool is_and_gate(std::string_view name) {
  return name.size() > 3 && lower_case(name).starts_with("and") &&
         name.find_first_not_of("0123456789", 3) == std::string_view::npos;
}

class SifReader {
 public:
  SifReader(const Source& source, Warnings& warnings, const Budget& budget)
      : source_(source), builder_(source, warnings, budget) {}

  rs::Model read() {
    bool is_first = true;
    for (std::size_t number = 1; number <= source_.line_count(); ++number) {
      const std::string_view whole = source_.line(number);
      const std::string_view line = trim(whole.substr(0, std::min(whole.find(" #"), whole.find("\t#"))));
      if (!line.empty() && !line.starts_with('#')) read_line(edge_fields(line), std::exchange(is_first, false));
    }
    for (const auto& [target, sources] : sources_) {
      if (!is_and_gate(target)) add_target(sources);
    }
    return builder_.finish();
  }

 private:
  struct Edge {
    std::string_view from;
    Sign sign = Sign::Positive;
    std::string_view to;
  };

  rs::EntityId node(std::string_view name) { return builder_.node(name, source_.span_of(name)); }

  void read_line(std::vector<std::string_view> fields, bool is_first) {
    constexpr const char* hint = "an edge reads 'A 1 B' for an activation, or 'A -1 B' for an inhibition";
    if (fields.empty()) return;
    if (fields.size() == 2)
      source_.fail(source_.span_of(fields[1]), "this edge lacks its sign or its target", hint);
    if (fields.size() == 3 && !sign_named(fields[1]) && sign_named(fields[2])) std::swap(fields[1], fields[2]);
    const std::optional<Sign> sign = fields.size() > 1 ? sign_named(fields[1]) : Sign::Both;
    constexpr std::string_view headings = "source from regulator node1";
    if (!sign && is_first && std::ranges::count(split_words(headings), lower_case(fields[0])) > 0) return;
    if (!sign)
      source_.fail(source_.span_of(fields[1]), fmt::format("expected a sign, found '{}'", abbreviate(fields[1])),
                   hint);
    for (std::size_t i = 0; i < fields.size(); ++i) {
      if (i != 1 && !is_and_gate(fields[i])) node(fields[i]);
      if (i > 1) sources_[fields[i]].push_back({fields[0], *sign, fields[i]});
    }
  }

  rs::RuleGraph::Ref value_of(const Edge& edge) {
    rs::RuleGraph& graph = builder_.graph();
    rs::RuleGraph::Ref value = rs::RuleGraph::constant(true);
    if (!is_and_gate(edge.from)) {
      value = graph.variable(node(edge.from));
    } else if (is_and_gate(edge.to) || !sources_.contains(edge.from)) {
      source_.fail(source_.span_of(edge.from), "an 'and' gate needs edges from nodes, and leads to a node");
    } else {
      for (const Edge& inner : sources_.at(edge.from)) value = graph.both(value, value_of(inner));
    }
    return edge.sign == Sign::Positive ? value : !value;
  }

  void add_target(const std::vector<Edge>& edges) {
    const Place place{source_, source_.span_of(edges[0].to)};
    // Whoever draws a gate has said how the edges combine: as in CellNOpt, any one of them is enough.
    if (std::ranges::any_of(edges, is_and_gate, &Edge::from)) {
      rs::RuleGraph::Ref any = rs::RuleGraph::constant(false);
      for (const Edge& edge : edges) any = builder_.graph().either(any, value_of(edge));
      return builder_.add_rule(node(edges[0].to), any, place);
    }
    std::vector<rs::BooleanNetwork::Regulation> regulations;
    regulations.reserve(edges.size());
    for (const Edge& edge : edges) regulations.push_back({node(edge.from), edge.sign});
    builder_.add_regulations(node(edges[0].to), regulations, place);
  }

  const Source& source_;
  NetworkBuilder builder_;
  std::map<std::string_view, std::vector<Edge>> sources_;
};

}  // namespace

rs::Model read_sif(const Source& source, Warnings& warnings, const Budget& budget) {
  return SifReader(source, warnings, budget).read();
}

bool is_edge_list(const Sample& sample) {
  const auto is_edge = [](std::string_view line) {
    const std::vector<std::string_view> fields = edge_fields(line);
    return fields.size() == 3 && !contains_any(line, "&|=>") &&
           sign_named(fields[1]).has_value() != sign_named(fields[2]).has_value();
  };
  // A probabilistic BoolNet file has such a line as "A, B, 1" too, but a header of its own.
  const std::string_view header = sample.first();
  return sample.any(is_edge) && !contains(lower_case(header), "factors") &&
         sample.all([&](std::string_view line) { return line.data() == header.data() || is_edge(line); });
}

}  // namespace microtome::boolean
