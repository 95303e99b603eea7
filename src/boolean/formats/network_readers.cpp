// The Boolean networks that are written one rule to a line: BoolNet, AEON, BooleanNet, boolSim, and rules
// as papers print them.

#include <fmt/core.h>

#include <array>
#include <set>

#include "boolean/formats/readers.hpp"
#include "boolean/formats/rule_reader.hpp"
#include "boolean/formats/rule_table.hpp"
#include "boolean/model/kinetics.hpp"
#include "rs/model/levels.hpp"
#include "support/text.hpp"

namespace microtome::boolean {
namespace {

/// "->", "-|" or "-?". A further "?" says that the regulator may have no effect.
rs::BooleanNetwork::Regulation read_regulation(Scanner& in, rs::EntityId from) {
  const Sign sign = in.accept("->") ? Sign::Positive : in.accept("-|") ? Sign::Negative : Sign::Both;
  if (sign == Sign::Both && !in.accept("-?")) in.fail_expected("'->', '-|' or '-?'", "a rule starts with '$'");
  return {from, sign, !in.accept("?")};
}

/// The value of an expression under the start values so far. Nothing if it reads a node that has none, or a random
/// one.
std::optional<bool> start_value_of(rs::RuleGraph::Ref expression, NetworkBuilder& builder,
                                   const std::map<rs::EntityId, std::optional<bool>>& starts) {
  const std::optional<bool> value = builder.graph().value_of(
      expression, [&](rs::EntityId node) { return starts.contains(node) ? starts.at(node) : std::nullopt; });
  builder.graph().clear();
  return value;
}

/// "A = B = True" or "A = not C", after its first name. A random value is noted as nothing.
void read_start_values(Scanner& in, NetworkBuilder& builder, rs::EntityId first,
                       std::map<rs::EntityId, std::optional<bool>>& starts, Warnings& warnings) {
  const auto at_further_node = [&] {
    Scanner ahead = in;
    if (!ahead.quoted()) ahead.take(peek_node_name(ahead).size());
    return ahead.peek() == '=';
  };
  std::vector<rs::EntityId> nodes{first};
  in.expect("=", "a rule reads A* = B and not C, and a start value reads A = True");
  while (at_further_node()) {
    nodes.push_back(read_node(in, builder));
    in.expect("=");
  }
  const std::size_t start = in.offset();
  std::optional<bool> value;
  if (lower_case(peek_node_name(in)) == "random") {
    in.word();
    warnings.push_back(in.place_from(start).diagnose(
        "a random start value is read as unknown",
        "runs start with it off, and 'check' considers both; " OPTION("init") " sets it"));
  } else {
    value = start_value_of(read_rule_expression(in, builder, RuleDialect::BooleanNet), builder, starts);
    if (!value) {
      in.place_from(start).fail("this start value reads a node that is not yet True or False",
                                "give that node its start value first; a rule has a star: A* = B");
    }
  }
  for (const rs::EntityId node : nodes) starts[node] = value;
}

/// What follows the node on the left of a rule, as in "A = ", "A(t+1) = ", "A' := ", "A: " and "A <- ".
void skip_to_rule(Scanner& in) {
  if (in.accept("(")) {
    for (const std::string_view part : {"t", "+", "1", ")"})
      in.expect(part, "a rule reads: A(t+1) = B(t) AND C(t)");
  } else if (!in.accept("'")) {
    in.accept("*");
  }
  for (const std::string_view sign : {":=", "=", ":", "<-", "←"}) {
    if (in.accept(sign)) return;
  }
  in.fail_expected("'='", "a rule reads: A = B AND NOT C; put a name with odd characters in double quotes");
}

/// The activations and inhibitions of one node of a boolSim file.
struct BoolSimNode {
  std::array<std::vector<rs::RuleGraph::Term>, 2> activations_and_inhibitions;
  Place place;
};

rs::RuleGraph::Ref any_of_terms(rs::RuleGraph& graph, const std::vector<rs::RuleGraph::Term>& terms) {
  rs::RuleGraph::Ref any = rs::RuleGraph::constant(false);
  for (const rs::RuleGraph::Term& term : terms) any = graph.either(any, graph.all_of(term));
  return any;
}

}  // namespace

rs::Model read_bnet(const Source& source, Warnings& warnings, const Budget& budget) {
  NetworkBuilder builder(source, warnings, budget);
  if (is_rule_table(source)) {
    read_rule_table(source, builder);
    return builder.finish();
  }
  Scanner in(source);
  if (in.next_statement() && has_rule_header(source)) in.take(std::min(in.rest().find('\n'), in.rest().size()));
  while (in.next_statement()) {
    const rs::EntityId target = read_node(in, builder);
    in.expect(",", "a rule reads: A, B & !C");
    read_rule(in, builder, target, RuleDialect::BoolNet);
    if (in.accept(",")) read_certain_probability(in);
    in.expect_line_end();
  }
  return builder.finish();
}

rs::Model read_rules(const Source& source, Warnings& warnings, const Budget& budget) {
  NetworkBuilder builder(source, warnings, budget);
  Scanner in(source);
  while (in.next_statement()) {
    const rs::EntityId target = read_node(in, builder);
    skip_to_rule(in);
    read_rule(in, builder, target, RuleDialect::Paper);
    if (!in.accept(";")) in.expect_line_end();
  }
  return builder.finish();
}

void replace_rule(rs::Model& model, const Source& rule, Warnings& warnings, const Budget& budget) {
  NetworkBuilder builder(rule, warnings, budget);
  builder.use_nodes_of(model);
  Scanner in(rule);
  const rs::EntityId target = read_node(in, builder);
  const Place place = in.place_from(0);
  if (rs::level_of_node(model, target))
    place.fail("the rules of a species with several levels cannot be replaced", "change them in the file");
  if (!in.accept(",")) skip_to_rule(in);
  const std::size_t start = in.offset();
  const rs::RuleGraph::Ref root = read_rule_expression(in, builder, RuleDialect::BoolNet);
  in.expect_end("give one rule at a time");

  rs::BooleanNetwork& network = *model.network;
  if (std::erase(network.inputs, target) + network.open_rules.erase(target) > 0)
    network.written_order.push_back(target);
  network.rules[target] = {.text = std::string(trim(rule.text().substr(start))),
                           .place = place,
                           .graph = std::make_shared<const rs::RuleGraph>(std::move(builder.graph())),
                           .root = root,
                           .is_replaced = true};
  if (const Kinetics* own = kinetics_of(model)) {
    Kinetics kinetics = *own;
    kinetics.rates[target].follows_rule = true;
    network.kinetics = std::make_shared<const Kinetics>(std::move(kinetics));
    warnings.push_back(place.diagnose("this node loses its rates, and follows its new rule at the rate 1"));
  }
}

rs::Model read_boolsim(const Source& source, Warnings& warnings, const Budget& budget) {
  constexpr const char* hint = "a line reads A&^B -> C for an activation, or A -| C for an inhibition";
  NetworkBuilder builder(source, warnings, budget);
  Scanner in(source);
  std::map<rs::EntityId, BoolSimNode> regulated;
  while (in.next_statement()) {
    const std::size_t start = in.offset();
    rs::RuleGraph::Term condition;
    do {
      const bool is_negated = in.accept("^");
      condition.push_back(rs::RuleGraph::literal(read_node(in, builder), !is_negated));
    } while (in.accept("&"));
    const bool inhibits = in.accept("-|");
    if (!inhibits) in.expect("->", hint);
    BoolSimNode& node = regulated[read_node(in, builder)];
    if (!node.place.source) node.place = in.place_from(start);
    node.activations_and_inhibitions[inhibits ? 1 : 0].push_back(std::move(condition));
    in.expect_line_end(hint);
  }
  rs::RuleGraph& graph = builder.graph();
  for (const auto& [target, node] : regulated) {
    const auto& [activations, inhibitions] = node.activations_and_inhibitions;
    // A node that has only inhibitors is on whenever they allow it.
    const rs::RuleGraph::Ref activated =
        activations.empty() ? rs::RuleGraph::constant(true) : any_of_terms(graph, activations);
    builder.add_rule(target, graph.both(activated, !any_of_terms(graph, inhibitions)), node.place);
  }
  return builder.finish();
}

rs::Model read_aeon(const Source& source, Warnings& warnings, const Budget& budget) {
  NetworkBuilder builder(source, warnings, budget);
  Scanner in(source);
  std::map<rs::EntityId, std::pair<Place, std::vector<rs::BooleanNetwork::Regulation>>> regulated;
  while (in.next_statement()) {
    if (in.accept("$")) {
      const rs::EntityId target = read_node(in, builder);
      in.expect(":", "a rule reads $A: B & !C");
      read_rule(in, builder, target, RuleDialect::Aeon);
    } else {
      const rs::BooleanNetwork::Regulation regulation = read_regulation(in, read_node(in, builder));
      const std::size_t start = in.offset();
      auto& [place, regulations] = regulated[read_node(in, builder)];
      if (regulations.empty()) place = in.place_from(start);
      regulations.push_back(regulation);
    }
    in.expect_line_end();
  }
  for (const auto& [node, known] : regulated) builder.add_regulations(node, known.second, known.first);
  return builder.finish();
}

rs::Model read_booleannet(const Source& source, Warnings& warnings, const Budget& budget) {
  NetworkBuilder builder(source, warnings, budget);
  Scanner in(source);
  std::set<std::string_view> ranks;
  std::map<rs::EntityId, std::optional<bool>> starts;
  while (in.next_statement()) {
    const std::size_t start = in.offset();
    if (const std::string_view rank = in.word(); !in.accept(":")) {
      in.rewind(start);
    } else if (ranks.insert(rank).second && ranks.size() == 2) {
      warnings.push_back(in.place_from(start).diagnose("update ranks are ignored: all nodes update together"));
    }
    const rs::EntityId node = read_node(in, builder);
    if (in.accept("*")) {
      in.expect("=");
      read_rule(in, builder, node, RuleDialect::BooleanNet);
    } else {
      read_start_values(in, builder, node, starts, warnings);
    }
    in.expect_line_end();
  }
  for (const auto& [node, value] : starts) {
    if (!value) builder.model().uncertain_initial.push_back(node);
    if (value.value_or(false)) builder.model().initial.push_back({node});
  }
  return builder.finish();
}

}  // namespace microtome::boolean
