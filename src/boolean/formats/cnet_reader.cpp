// The truth tables of BNS (Dubrova and Teslenko) and CANA. ".n 3 2 1 2" says that node 3 has two regulators, nodes
// 1 and 2. Each row below it gives their values, with "-" for either, and then the node's next value.
#include <fmt/core.h>

#include <map>

#include "boolean/formats/network_builder.hpp"
#include "boolean/formats/readers.hpp"
#include "support/scanner.hpp"
#include "support/text.hpp"

namespace microtome::boolean {
namespace {

class CnetReader {
 public:
  CnetReader(const Source& source, Warnings& warnings, const Budget& budget)
      : in_(source), warnings_(warnings), builder_(source, warnings, budget) {}

  rs::Model read() {
    constexpr std::uint64_t most_nodes = 1'000'000;
    in_.next_statement();
    in_.expect(".v", "a .cnet file starts with its number of nodes: .v 3");
    node_count_ = in_.integer("the number of nodes", most_nodes);
    in_.expect_line_end();
    declare_nodes();
    while (in_.next_statement() && !in_.looking_at(".e")) read_table();
    if (!without_rows_.empty()) {
      warnings_.push_back({.message = fmt::format("a node with no regulator and no row is read as an input: {}",
                                                  prose_list(without_rows_, "and", 5)),
                           .hint = "it keeps its value, as in CANA; to keep it off, as in BNS, give it the row 0",
                           .file = in_.source().name()});
    }
    return builder_.finish();
  }

 private:
  rs::EntityId read_number() {
    const std::size_t start = in_.offset();
    const std::uint64_t number = in_.integer("the number of a node");
    if (number < 1 || number > node_count_)
      in_.place_from(start).fail(fmt::format("the nodes are numbered from 1 to {}", node_count_));
    return static_cast<rs::EntityId>(number - 1);
  }

  /// ".l 1 AP3" names a node. One without such a line is x1, x2 and so on. Nodes that share a name, as in
  /// a model of several cells, get their numbers after it.
  void declare_nodes() {
    const Span declaration = in_.span_from(0);
    std::map<rs::EntityId, std::string_view> labels;
    while (in_.next_statement() && in_.accept(".l")) {
      const rs::EntityId node = read_number();
      if (in_.at_line_end()) in_.fail_expected("a name");
      labels[node] = trim(in_.take(std::min(in_.rest().find_first_of("#\n"), in_.rest().size())));
    }
    std::map<std::string_view, std::size_t> uses;
    for (const auto& [node, label] : labels) ++uses[label];
    for (rs::EntityId node = 0; node < node_count_; ++node) {
      const bool is_labelled = labels.contains(node);
      std::string name = is_labelled ? std::string(labels[node]) : fmt::format("x{}", node + 1);
      if (is_labelled && uses[labels[node]] > 1) name += fmt::format("_{}", node + 1);
      const Span span = is_labelled ? in_.source().span_of(labels[node]) : declaration;
      if (builder_.node(name, span) != node)
        in_.source().fail(span, fmt::format("two nodes are named '{}'", name));
    }
  }

  void read_table() {
    const std::size_t start = in_.offset();
    in_.expect(".n", "a node's table starts: .n NODE COUNT REGULATORS");
    const rs::EntityId target = read_number();
    std::vector<rs::EntityId> regulators(in_.integer("the number of regulators", node_count_));
    for (rs::EntityId& regulator : regulators) regulator = read_number();
    in_.expect_line_end();
    const Place place = in_.place_from(start);

    rs::RuleGraph& graph = builder_.graph();
    rs::RuleGraph::Ref rule = rs::RuleGraph::constant(false);
    bool has_rows = false;
    for (; in_.next_statement() && in_.peek() != '.'; has_rows = true) {
      const rs::RuleGraph::Term row = read_pattern(regulators);
      if (in_.integer("the next value, 0 or 1", 1) == 1) rule = graph.either(rule, graph.all_of(row));
      in_.expect_line_end();
    }
    if (has_rows || !regulators.empty()) return builder_.add_rule(target, rule, place);
    without_rows_.push_back(builder_.model().entities[target]);
  }

  rs::RuleGraph::Term read_pattern(const std::vector<rs::EntityId>& regulators) {
    rs::RuleGraph::Term term;
    if (regulators.empty()) return term;
    if (in_.rest().find_first_not_of("01-") != regulators.size())
      in_.fail_expected(fmt::format("0, 1 or - for each of {}", counted(regulators.size(), "regulator")));
    const std::string_view pattern = in_.take(regulators.size());
    for (std::size_t i = 0; i < pattern.size(); ++i) {
      if (pattern[i] != '-') term.push_back(rs::RuleGraph::literal(regulators[i], pattern[i] == '1'));
    }
    return term;
  }

  Scanner in_;
  Warnings& warnings_;
  NetworkBuilder builder_;
  std::uint64_t node_count_ = 0;
  std::vector<std::string> without_rows_;
};

}  // namespace

rs::Model read_cnet(const Source& source, Warnings& warnings, const Budget& budget) {
  return CnetReader(source, warnings, budget).read();
}

}  // namespace microtome::boolean
