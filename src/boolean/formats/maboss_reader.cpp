// MaBoSS's .bnd files. A rate that is given is not gated by `logic`, so a node's rule is derived from its rates:
// it is to be on if it is off and can rise, or if it is on and cannot fall.

#include <fmt/core.h>

#include <numeric>
#include <set>

#include "boolean/formats/arithmetic.hpp"
#include "boolean/formats/maboss_config.hpp"
#include "boolean/formats/network_builder.hpp"
#include "boolean/formats/readers.hpp"
#include "rs/model/notation.hpp"
#include "support/text.hpp"

namespace microtome::boolean {
namespace {

class MabossReader {
 public:
  MabossReader(const Source& source, Warnings& warnings, const Budget& budget)
      : source_(without_hash_comments(source)),
        warnings_(warnings),
        budget_(budget),
        builder_(source_, warnings, budget) {}

  rs::Model read(std::span<const Source> configurations) {
    // An expression may name a node, an attribute or a parameter that comes later, so it is read in a second pass.
    for (Scanner in(source_, maboss_syntax); !in.at_end();) declare_node(in);
    kinetics_.outputs.resize(nodes_.size());
    std::iota(kinetics_.outputs.begin(), kinetics_.outputs.end(), 0);
    for (const Source& file : configurations)
      read_maboss_config(file, builder_.model(), parameters_, kinetics_, warnings_);
    for (Node node = 0; node < nodes_.size(); ++node) add_rule(node);
    if (kinetics_.unset_parameter) {
      warnings_.push_back(*kinetics_.unset_parameter);
      warnings_.back().hint =
          "it is taken to be 1; set it in a .cfg file of the model's name, or give one with " OPTION("config");
    }
    set_first_state();
    builder_.network().kinetics = std::make_shared<const Kinetics>(std::move(kinetics_));
    return builder_.finish();
  }

 private:
  using Op = Expression::Op;
  using Ref = rs::RuleGraph::Ref;
  struct Attribute {
    Span span;
    std::optional<Expression> value;
    bool is_being_read = false;
  };
  using Attributes = std::map<std::string, Attribute, std::less<>>;

  static bool is_built_in(std::string_view name) {
    return name == "logic" || name == "rate_up" || name == "rate_down";
  }

  /// Whether a branch of the expression is a number that no rate can be.
  static bool can_be_negative(const Expression& rate) {
    if (rate.op == Op::Choose) return can_be_negative(rate.operands[1]) || can_be_negative(rate.operands[2]);
    return rate.is_constant() && !(rate.value >= 0);
  }

  void warn_of_unused(const Attributes& attributes) {
    for (const auto& [name, attribute] : attributes) {
      if (!attribute.value && !is_built_in(name))
        warnings_.push_back(source_.diagnose(attribute.span, fmt::format("nothing uses the attribute '{}'", name),
                                             "a node is ruled by logic, rate_up and rate_down"));
    }
  }

  static Span skip_expression(Scanner& in) {
    const std::size_t start = in.offset();
    read_arithmetic(in, [](Scanner& inner) {
      if (!inner.accept("$")) inner.accept("@");
      if (inner.word().empty()) inner.fail_expected("a node, a number, a $parameter or an @attribute");
      return variable(0);
    });
    return in.span_from(start);
  }

  void declare_node(Scanner& in) {
    const bool is_block = accept_keyword(in, "node");
    const std::size_t start = in.offset();
    const std::string name = in.name("a node, as in: node A { logic = B & !C; }");
    if (builder_.node(name, in.span_from(start)) < nodes_.size())
      in.place_from(start).fail(fmt::format("'{}' is declared twice", name));
    Attributes& attributes = nodes_.emplace_back();
    in.expect(is_block ? "{" : ":", "a node reads: node A { logic = B & !C; }");
    if (!is_block) attributes["logic"].span = skip_expression(in);
    while (is_block && !in.accept("}")) {
      const std::size_t key = in.offset();
      const std::string attribute = in.name("an attribute or '}'");
      if (attributes.contains(attribute)) in.place_from(key).fail(fmt::format("'{}' is given twice", attribute));
      in.expect("=");
      if (in.peek() == '"' && is_built_in(attribute))
        in.fail("this is a text, where an expression is needed", "leave out the quotes");
      if (!in.quoted()) attributes[attribute].span = skip_expression(in);
      in.expect(";");
    }
    in.accept(";");
  }

  Expression value_of_name(Scanner& in, Attributes& attributes) {
    const std::size_t start = in.offset();
    const bool is_parameter = in.accept("$");
    const bool is_attribute = !is_parameter && in.accept("@");
    const std::string_view name = in.word();
    const Place place = in.place_from(start);
    if (is_attribute) {
      if (!attributes.contains(name)) place.fail(fmt::format("this node has no attribute '{}'", name));
      return value_of(attributes, name);
    }
    if (!is_parameter) return variable(rs::entity_named(builder_.model(), name, place));
    if (const auto known = parameters_.find(name); known != parameters_.end()) return number(known->second);
    if (!kinetics_.unset_parameter)
      kinetics_.unset_parameter = place.diagnose(fmt::format("the parameter ${} is not set", name));
    return number(1);
  }

  const Expression& value_of(Attributes& attributes, std::string_view name) {
    constexpr int deepest_use = 50;
    Attribute& attribute = attributes.find(name)->second;
    if (attribute.value) return *attribute.value;
    if (std::exchange(attribute.is_being_read, true) || ++depth_ > deepest_use)
      source_.fail(attribute.span,
                   fmt::format("'{}' is defined by itself, or through over {} others", name, deepest_use));
    Scanner in(source_, attribute.span, maboss_syntax);
    attribute.value = read_arithmetic(in, [&](Scanner& inner) { return value_of_name(inner, attributes); });
    --depth_;
    return *attribute.value;
  }

  /// When the expression is not zero.
  Ref truth_of(const Expression& expression) {
    rs::RuleGraph& graph = builder_.graph();
    budget_.poll({{}, ++visits_});
    const auto part = [&](std::size_t i) { return truth_of(expression.operands[i]); };
    const auto choose = [&](Ref condition, Ref then, Ref otherwise) {
      if (then == otherwise) return then;
      const Ref first = graph.both(condition, then);
      return graph.either(first, graph.both(!condition, otherwise));
    };
    if (expression.is_constant()) return rs::RuleGraph::constant(expression.value != 0);
    if (expression.op == Op::Variable) return graph.variable(expression.variable);
    if (expression.op == Op::Not) return !part(0);
    const bool is_exclusive_or = expression.op == Op::NotEqual && expression.operands[0].op == Op::Not &&
                                 expression.operands[1].op == Op::Not;
    if (is_exclusive_or || expression.op == Op::And || expression.op == Op::Multiply || expression.op == Op::Or ||
        expression.op == Op::Choose) {
      const Ref first = part(0);
      const Ref second = part(1);
      if (expression.op == Op::Choose) return choose(first, second, part(2));
      if (is_exclusive_or) return graph.differ(first, second);
      return expression.op == Op::Or ? graph.either(first, second) : graph.both(first, second);
    }
    // Other arithmetic is split into cases, one node after another.
    constexpr std::size_t most_split_nodes = 16;
    const std::vector<std::uint32_t> nodes = variables_of(expression);
    if (nodes.size() > most_split_nodes) place_.fail("arithmetic in a rate may read at most 16 nodes");
    const auto with = [&](double value) {
      return truth_of(substitute(
          expression, [&](std::uint32_t node) { return node == nodes[0] ? number(value) : variable(node); }));
    };
    const Ref tested = graph.variable(nodes[0]);
    const Ref if_on = with(1);
    return choose(tested, if_on, with(0));
  }

  /// Whether the rates have the usual form: `C ? up : 0` and `C ? 0 : down`.
  static bool follow_one_condition(const Expression& up, const Expression& down) {
    const auto is = [](const Expression& branch, bool is_positive) {
      return branch.is_constant() && (branch.value != 0) == is_positive;
    };
    return up.op == Op::Choose && down.op == Op::Choose && up.operands[0] == down.operands[0] &&
           is(up.operands[1], true) && is(up.operands[2], false) && is(down.operands[1], false) &&
           is(down.operands[2], true);
  }

  void add_rule(Node node) {
    Attributes& attributes = nodes_[node];
    place_ = builder_.model().entity_places[node];
    const bool has_logic = attributes.contains("logic");
    const auto rate = [&](std::string_view name, double if_true) {
      if (attributes.contains(name)) return value_of(attributes, name);
      return has_logic ? choice(value_of(attributes, "logic"), number(if_true), number(1 - if_true)) : number(0);
    };
    const Expression up = rate("rate_up", 1);
    const Expression down = rate("rate_down", 0);
    const Place place = place_;
    kinetics_.rates.push_back({up, down, place});
    if (can_be_negative(up) || can_be_negative(down))
      place_.fail("a rate of this node can be below 0", "a rate is a number from 0 up");
    warn_of_unused(attributes);
    rs::RuleGraph& graph = builder_.graph();
    if (!follow_one_condition(up, down)) {
      if (up == number(0) && down == number(0)) return;
      const Ref is_on = graph.variable(node);
      const Ref rises = graph.both(!is_on, truth_of(up));
      return builder_.add_rule(node, graph.either(rises, graph.both(is_on, !truth_of(down))), place);
    }
    // A node that only keeps its value is an input, and those have no rule.
    if (up.operands[0] == variable(node)) return;
    const bool is_logic = has_logic && value_of(attributes, "logic") == up.operands[0];
    builder_.add_rule(node, truth_of(up.operands[0]), place,
                      is_logic ? single_spaced(source_.as_written(attributes["logic"].span)) : "");
  }

  /// A node whose first value is left to chance is off in a single run, and unknown to `check`.
  void set_first_state() {
    Space first(nodes_.size(), Value::Free);
    for (const StartGroup& group : kinetics_.starts) {
      for (std::size_t i = 0; i < group.nodes.size(); ++i) {
        const auto count = std::ranges::count_if(
            group.choices, [&](const StartGroup::Choice& one) -> bool { return one.values[i]; });
        if (count == 0 || count == std::ssize(group.choices)) first[group.nodes[i]] = engine::value_of(count > 0);
      }
    }
    for (Node node = 0; node < first.size(); ++node) {
      if (first[node] == Value::On) builder_.model().initial.push_back({node});
      if (first[node] == Value::Free) builder_.model().uncertain_initial.push_back(node);
    }
  }

  Source source_;
  Warnings& warnings_;
  const Budget& budget_;
  NetworkBuilder builder_;
  std::vector<Attributes> nodes_;
  Parameters parameters_;
  Kinetics kinetics_;
  /// The node whose rule is being made.
  Place place_;
  int depth_ = 0;
  std::uint64_t visits_ = 0;
};

}  // namespace

rs::Model read_configured_maboss(const Source& source, std::span<const Source> configurations, Warnings& warnings,
                                 const Budget& budget) {
  return MabossReader(source, warnings, budget).read(configurations);
}

rs::Model read_maboss(const Source& source, Warnings& warnings, const Budget& budget) {
  return read_configured_maboss(source, {}, warnings, budget);
}

}  // namespace microtome::boolean
