#include "boolean/formats/rule_reader.hpp"

#include <fmt/core.h>

#include <array>

#include "support/text.hpp"

namespace microtome::boolean {
namespace {

using Ref = rs::RuleGraph::Ref;

std::optional<bool> constant_named(std::string_view word) {
  if (word.size() > 5) return std::nullopt;
  const std::string lowered = lower_case(word);
  if (lowered == "1" || lowered == "true") return true;
  return lowered == "0" || lowered == "false" ? std::optional(false) : std::nullopt;
}

/// Whether a letter or digit starts `text`. Papers print the operators as signs that are no ASCII either.
bool starts_with_letter(std::string_view text) {
  constexpr std::array<std::string_view, 4> signs{"∧", "∨", "¬", "←"};
  if (text.empty() || !is_word_character(text[0])) return false;
  return static_cast<unsigned char>(text[0]) < 0x80 ||
         std::ranges::none_of(signs, [&](std::string_view sign) { return text.starts_with(sign); });
}

/// Dijkstra's shunting yard, since brackets may nest deeper than the call stack could.
class RuleReader {
 public:
  RuleReader(Scanner& in, NetworkBuilder& builder, RuleDialect dialect, std::vector<RulePart>* parts)
      : in_(in), builder_(builder), graph_(builder.graph()), dialect_(dialect), parts_(parts) {}

  Ref read() {
    do {
      while (open_operand()) continue;
      while (close_bracket()) continue;
    } while (binary_operator() || next_argument());
    reduce_from(Op::Iff);
    if (!waiting_.empty() && in_.at_line_end())
      in_.source().fail({waiting_.back().offset, 1}, "this '(' is never closed");
    if (!waiting_.empty()) in_.fail_expected("an operator or ')'");
    return values_.back();
  }

 private:
  /// From the loosest to the tightest.
  enum class Op : std::uint8_t { Bracket, Iff, Implies, Or, And, Xor, Not };
  struct Waiting {
    Op op;
    std::size_t offset = 0;
    /// For the bracket of a call: the function, and how many values lay below its arguments.
    std::string function;
    std::size_t depth = 0;
    /// The operator, or for a bracket where the bracket or its call starts.
    Span sign;
  };

  /// Makes one part of the last `count` parts that are no operands yet.
  void note(RulePart part, std::size_t count) {
    if (parts_ == nullptr) return;
    part.operands.assign(loose_parts_.end() - static_cast<std::ptrdiff_t>(count), loose_parts_.end());
    loose_parts_.resize(loose_parts_.size() - count);
    std::size_t end = part.span.offset + part.span.length;
    for (const std::size_t operand : part.operands) {
      const Span span = (*parts_)[operand].span;
      part.span.offset = std::min(part.span.offset, span.offset);
      end = std::max(end, span.offset + span.length);
    }
    part.span.length = end - part.span.offset;
    loose_parts_.push_back(parts_->size());
    parts_->push_back(std::move(part));
  }

  void add_name(std::string_view name, Span place, std::size_t start) {
    const rs::EntityId node = builder_.node(name, place);
    values_.push_back(graph_.variable(node));
    note({.kind = RulePart::Kind::Name, .span = in_.span_from(start), .node = node}, 0);
  }

  bool accept_word(std::string_view word) {
    const std::string_view next = peek_node_name(in_);
    return next.size() == word.size() && lower_case(next) == word && !in_.take(word.size()).empty();
  }

  bool reserves_words() const { return dialect_ == RuleDialect::BooleanNet || dialect_ == RuleDialect::Paper; }

  /// Where "not" may name a node, it is the operator only before an operand.
  bool accept_not() {
    const std::size_t start = in_.offset();
    if (in_.accept("!") || in_.accept("~") || in_.accept("¬")) return true;
    if (!accept_word("not")) return false;
    if (reserves_words() || starts_with_letter(in_.rest()) || in_.peek() == '(' || in_.peek() == '"') return true;
    in_.rewind(start);
    return false;
  }

  void open_call(std::string_view word, std::size_t start) {
    constexpr std::array<std::string_view, 6> functions{"all", "any", "maj", "sumgt", "sumlt", "sumis"};
    const std::string name = dialect_ == RuleDialect::Aeon ? std::string(word) : lower_case(word);
    if (dialect_ != RuleDialect::Aeon && std::ranges::count(functions, name) == 0) {
      in_.place_from(start).fail(fmt::format("unknown function '{}'", abbreviate(word)),
                                 "a rule may use all, any, maj, sumgt, sumlt and sumis; it cannot be left open");
    }
    waiting_.push_back({Op::Bracket, in_.offset(), name, values_.size(), {start}});
    in_.expect("(");
  }

  void refuse_reserved(std::string_view word, std::size_t start) const {
    if (!reserves_words()) return;
    if (word == "Random") {
      in_.place_from(start).fail("a rule with 'Random' has no single next state",
                                 "use an input, and let a context choose it: rec X. any{coin}.X");
    }
    const std::string lowered = lower_case(word);
    if (lowered == "and" || lowered == "or")
      in_.place_from(start).fail(fmt::format("expected a node, found '{}'", word));
  }

  /// Reads a prefix or bracket and returns true, or reads a name and returns false.
  bool open_operand() {
    const std::size_t start = in_.offset();
    if (in_.accept("(")) {
      waiting_.push_back({.op = Op::Bracket, .offset = start, .depth = values_.size(), .sign = {start}});
      return true;
    }
    if (accept_not()) {
      waiting_.push_back({.op = Op::Not, .sign = in_.span_from(start)});
      return true;
    }
    if (const auto name = in_.quoted()) {
      add_name(*name, in_.span_from(start), start);
      return false;
    }
    const std::string_view word = in_.take(peek_node_name(in_).size());
    if (word.empty()) in_.fail_expected("a node");
    refuse_reserved(word, start);
    const bool is_timed = dialect_ == RuleDialect::Paper && in_.accept("(t)");
    if (!is_timed && in_.peek() == '(') {
      open_call(word, start);
      return true;
    }
    const Span place = in_.span_from(start);
    if (!in_.accept("[-1]") && in_.peek() == '[') {
      in_.fail("a rule cannot look back more than one step",
               "add a node that remembers the value, as in: A_before, A");
    }
    if (const auto value = constant_named(word)) {
      values_.push_back(rs::RuleGraph::constant(*value));
      note({.kind = RulePart::Kind::Constant, .span = place}, 0);
    } else {
      add_name(word, place, start);
    }
    return false;
  }

  void reduce_from(Op loosest) {
    for (; !waiting_.empty() && waiting_.back().op >= loosest; waiting_.pop_back()) {
      const Op op = waiting_.back().op;
      const Ref right = values_.back();
      if (op != Op::Not) values_.pop_back();
      using Kind = RulePart::Kind;
      const Kind kind = op == Op::Not   ? Kind::Not
                        : op == Op::And ? Kind::And
                        : op == Op::Or  ? Kind::Or
                                        : Kind::Other;
      note({kind, waiting_.back().sign, waiting_.back().sign}, op == Op::Not ? 1 : 2);
      Ref& left = values_.back();
      switch (op) {
        case Op::Not: left = !right; break;
        case Op::And: left = graph_.both(left, right); break;
        case Op::Or: left = graph_.either(left, right); break;
        case Op::Implies: left = graph_.either(!left, right); break;
        case Op::Xor: left = graph_.differ(left, right); break;
        default: left = !graph_.differ(left, right);
      }
    }
  }

  bool binary_operator() {
    const std::size_t start = in_.offset();
    Op op = Op::Bracket;
    if (in_.accept("&&") || in_.accept("&") || in_.accept("∧") || accept_word("and")) {
      op = Op::And;
    } else if (in_.accept("||") || in_.accept("|") || in_.accept("∨") || accept_word("or")) {
      op = Op::Or;
    } else if (dialect_ == RuleDialect::Paper && in_.peek() == '^') {
      in_.fail("'^' means 'and' in some papers and 'exclusive or' in others", "write AND or XOR");
    } else if (in_.accept("^") || accept_word("xor")) {
      op = Op::Xor;
    } else if (in_.accept("=>")) {
      op = Op::Implies;
    } else if (in_.accept("<=>")) {
      op = Op::Iff;
    } else {
      return false;
    }
    // Implication groups to the right.
    reduce_from(op == Op::Implies ? Op::Or : op);
    waiting_.push_back({.op = op, .sign = in_.span_from(start)});
    return true;
  }

  bool next_argument() {
    reduce_from(Op::Iff);
    return !waiting_.empty() && !waiting_.back().function.empty() && in_.accept(",");
  }

  bool ends_in_number(const Waiting& bracket) const {
    return dialect_ != RuleDialect::Aeon && bracket.function.starts_with("sum");
  }

  /// The ", 2" that ends the arguments of sumgt, sumlt and sumis.
  std::optional<std::size_t> final_number() {
    const std::size_t start = in_.offset();
    if (in_.peek() != ',') return std::nullopt;
    reduce_from(Op::Iff);
    if (waiting_.empty() || !ends_in_number(waiting_.back())) return std::nullopt;
    in_.accept(",");
    if (in_.at_digit() && in_.peek_word().find_first_not_of("0123456789") == std::string_view::npos) {
      const std::size_t number = in_.integer("a number", 1'000'000);
      if (in_.peek() == ')') return number;
    }
    in_.rewind(start);
    return std::nullopt;
  }

  bool close_bracket() {
    const std::optional<std::size_t> number = final_number();
    if (in_.peek() != ')') return false;
    reduce_from(Op::Iff);
    if (waiting_.empty()) in_.fail("this ')' closes nothing");
    const Waiting bracket = waiting_.back();
    waiting_.pop_back();
    if (ends_in_number(bracket) && !number) in_.fail_expected("',' and a number");
    const std::size_t arguments = values_.size() - bracket.depth;
    if (!bracket.function.empty()) call(bracket, number.value_or(0));
    in_.accept(")");
    note({bracket.function.empty() ? RulePart::Kind::Brackets : RulePart::Kind::Other,
          in_.span_from(bracket.sign.offset)},
         arguments);
    return true;
  }

  void call(const Waiting& bracket, std::size_t number) {
    constexpr std::size_t most_arguments = 1000;
    const std::span<const Ref> operands = std::span(values_).subspan(bracket.depth);
    if (operands.size() > most_arguments)
      in_.fail(fmt::format("a function takes at most {} arguments", most_arguments));
    const std::string_view name = bracket.function;
    const auto at_least = [&](std::size_t count) { return graph_.at_least(count, operands); };
    const Ref value =
        dialect_ == RuleDialect::Aeon
            ? builder_.unknown_function(bracket.function, operands, in_.place_from(bracket.sign.offset))
        : name == "all"   ? at_least(operands.size())
        : name == "any"   ? at_least(1)
        : name == "maj"   ? at_least(operands.size() / 2 + 1)
        : name == "sumgt" ? at_least(number + 1)
        : name == "sumlt" ? !at_least(number)
                          : graph_.both(at_least(number), !at_least(number + 1));
    values_.resize(bracket.depth);
    values_.push_back(value);
  }

  Scanner& in_;
  NetworkBuilder& builder_;
  rs::RuleGraph& graph_;
  RuleDialect dialect_;
  std::vector<Ref> values_;
  std::vector<Waiting> waiting_;
  std::vector<RulePart>* parts_;
  std::vector<std::size_t> loose_parts_;
};

}  // namespace

std::string_view peek_node_name(Scanner& in) {
  const std::string_view text = in.rest();
  std::size_t end = 0;
  while (starts_with_letter(text.substr(end))) {
    ++end;
    const std::size_t after_joiners = std::min(text.find_first_not_of("-+./", end), text.size());
    if (starts_with_letter(text.substr(after_joiners))) end = after_joiners;
  }
  // An ion's charge ends its name, unless the minus starts an arrow.
  const auto starts_arrow = [&](std::size_t at) {
    return text[at] == '-' && at + 1 < text.size() &&
           std::string_view(">|?").find(text[at + 1]) != std::string_view::npos;
  };
  while (end > 0 && end < text.size() && (text[end] == '+' || text[end] == '-') && !starts_arrow(end)) ++end;
  return text.substr(0, end);
}

std::string name_in_rule(const std::string& name) {
  const Source source("name", name);
  Scanner in(source);
  constexpr std::array<std::string_view, 8> reserved{"and", "or", "not", "xor", "true", "false", "0", "1"};
  return peek_node_name(in) == name && std::ranges::count(reserved, lower_case(name)) == 0 ? name
                                                                                           : in_quotes(name);
}

rs::EntityId read_node(Scanner& in, NetworkBuilder& builder) {
  const std::size_t start = in.offset();
  const std::string_view bare = peek_node_name(in);
  if (constant_named(bare)) in.fail("a constant cannot be a node's name");
  if (bare.empty() && in.peek() != '"') in.fail_expected("a node");
  const std::string name = bare.empty() ? in.name("a node") : std::string(in.take(bare.size()));
  return builder.node(name, in.span_from(start));
}

rs::RuleGraph::Ref read_rule_expression(Scanner& in, NetworkBuilder& builder, RuleDialect dialect,
                                        std::vector<RulePart>* parts) {
  const rs::RuleGraph::Ref rule = RuleReader(in, builder, dialect, parts).read();
  if (!in.at_line_end() && in.peek() != ',' && in.peek() != ';') {
    in.fail_expected("an operator",
                     "rules use &, | and !, or AND, OR and NOT; put a name with odd characters in double quotes");
  }
  return rule;
}

void read_rule(Scanner& in, NetworkBuilder& builder, rs::EntityId target, RuleDialect dialect) {
  const std::size_t start = in.offset();
  const rs::RuleGraph::Ref rule = read_rule_expression(in, builder, dialect);
  const Span span{start, in.offset() - start};
  const std::string_view text = in.source().text().substr(span.offset, span.length);
  builder.add_rule(target, rule, {in.source(), span}, trim(text.substr(0, text.find(" #"))));
}

}  // namespace microtome::boolean
