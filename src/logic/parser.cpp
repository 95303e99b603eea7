#include "logic/parser.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

namespace microtome::logic {
namespace {

constexpr std::array<std::string_view, 5> shml_words{"tt", "ff", "max", "always", "never"};

/// X, F, G and their runs such as FG, alone or each after E or A.
bool is_prefix_operator(std::string_view word) {
  if (word.empty() || word.size() > 4 || word.back() == 'E' || word.back() == 'A') return false;
  if (word.find_first_not_of("XFG") == std::string_view::npos) return word.size() <= 2;
  return word.size() == 2 && (word[0] == 'E' || word[0] == 'A') && is_prefix_operator(word.substr(1));
}

bool is_well_quantified(const Formula& formula, bool under_quantifier) {
  const bool temporal = formula.op >= Op::Next && formula.op <= Op::Release;
  if (temporal != under_quantifier) return false;
  const bool quantifier = formula.op == Op::Exists || formula.op == Op::ForAll;
  for (std::size_t i = 0; i < formula.operands.size(); ++i) {
    if (!is_well_quantified(formula.operands[i], quantifier && i == 0)) return false;
  }
  return true;
}

class FormulaParser {
 public:
  FormulaParser(Scanner& scanner, const Vocabulary& vocabulary, bool temporal)
      : in_(scanner), vocabulary_(vocabulary), temporal_(temporal) {}

  Formula implication() {
    const Scanner::Nesting nesting(in_);
    Formula premise = disjunction();
    if (vocabulary_.in_words && (in_.accept("<=>") || in_.accept("<->"))) {
      count_copy();
      const Formula other = implication();
      return junction(Op::And, {binary(Op::Implies, premise, other), binary(Op::Implies, other, premise)});
    }
    const bool implies = in_.accept("->") || in_.accept("=>");
    return implies ? binary(Op::Implies, std::move(premise), implication()) : premise;
  }

  Formula shml() {
    std::vector<Formula> parts;
    do parts.push_back(shml_operand());
    while (accept_doubled("&"));
    if (in_.peek() == '|') in_.fail("sHML has no 'or' between formulas", "put it inside an assertion: [a | b] ff");
    return junction(Op::And, std::move(parts));
  }

  bool at_shml() {
    const std::size_t start = in_.offset();
    while (in_.accept("(")) continue;
    const bool found = in_.peek() == '[' || std::ranges::count(shml_words, word()) > 0;
    in_.rewind(start);
    return found;
  }

 private:
  struct Binder {
    std::string name;
    bool guarded = false;
  };

  std::string_view word() { return in_.peek_word(vocabulary_.name_joiners); }
  bool accept_word(std::string_view keyword) { return in_.accept_word(keyword, vocabulary_.name_joiners); }
  /// Each W and <=> copies an operand, so nesting them doubles the formula every time.
  void count_copy() {
    constexpr int most_copies = 16;
    if (++copies_ > most_copies) in_.fail(fmt::format("a formula may have {} of W and <=>", most_copies));
  }
  bool accept_doubled(std::string_view symbol) {
    if (vocabulary_.in_words && accept_word(symbol == "|" ? "or" : "and")) return true;
    if (!in_.accept(symbol)) return false;
    in_.accept(symbol);
    return true;
  }

  Formula disjunction() {
    std::vector<Formula> parts;
    do parts.push_back(conjunction());
    while (accept_doubled("|"));
    return junction(Op::Or, std::move(parts));
  }

  Formula conjunction() {
    std::vector<Formula> parts;
    parts.push_back(until());
    for (std::size_t mark = in_.offset(); accept_doubled("&"); mark = in_.offset()) {
      // In "never a & never b" the & joins two properties.
      if (after_keyword_ && at_shml()) {
        in_.rewind(mark);
        break;
      }
      parts.push_back(until());
    }
    return junction(Op::And, std::move(parts));
  }

  Formula until() {
    Formula left = prefixed();
    if (vocabulary_.in_words && accept_word("W")) {
      count_copy();
      const Formula right = until();
      return binary(Op::Release, right, junction(Op::Or, {std::move(left), right}));
    }
    if (!temporal_ || (word() != "U" && word() != "R")) return left;
    const Scanner::Nesting nesting(in_);
    const Op op = in_.word() == "U" ? Op::Until : Op::Release;
    const auto span = op == Op::Until ? window() : std::nullopt;
    Formula formula = binary(op, std::move(left), until());
    formula.window = span;
    return formula;
  }

  /// In discrete time a bracket may also start an atom, as in CSP's F [a], but no atom goes on with a digit.
  std::optional<TimeWindow> window() {
    Scanner ahead = in_;
    if (!ahead.accept("[") || (!vocabulary_.timed && !ahead.at_digit())) return std::nullopt;
    in_.expect("[");
    TimeWindow span{.from = time(), .is_discrete = !vocabulary_.timed};
    if (span.is_discrete && in_.accept("]")) return TimeWindow{0, span.from, true};
    in_.expect(",");
    span.to = time();
    if (span.to < span.from) in_.fail("this time window ends before it starts");
    in_.expect("]");
    return span;
  }

  double time() {
    if (vocabulary_.timed) return in_.real("a time");
    if (vocabulary_.read_time) return vocabulary_.read_time(in_);
    return static_cast<double>(in_.integer("a number of steps", TimeWindow::most_steps));
  }

  /// Whether the word ahead is followed by the start of a formula, and so is no name.
  bool operand_follows() {
    const std::size_t start = in_.offset();
    in_.take(word().size());
    const char next = in_.peek();
    bool follows = is_word_character(next) || std::string_view("({\"?#").find(next) != std::string_view::npos ||
                   (next == '!' && !in_.looking_at("!="));
    if (next == '[') follows = !vocabulary_.timed || in_.rest().find(',') < in_.rest().find(']');
    in_.rewind(start);
    return follows;
  }

  bool at_quantifier() {
    if (word() != "E" && word() != "A") return false;
    if (!vocabulary_.timed) return operand_follows();
    // Among counts, A[0] is the initial count of a species, and A[p U q] a formula.
    Scanner ahead = in_;
    ahead.take(1);
    if (!ahead.accept("[")) return ahead.peek() == '(';
    ahead.word();
    return ahead.peek() != ']';
  }

  void refuse_spins_operators() {
    if (in_.looking_at("[]") || in_.looking_at("<>"))
      in_.fail_expected("a formula", "write G for [], and F for <>");
  }

  Formula prefixed() {
    const Scanner::Nesting nesting(in_);
    if (in_.accept("!") || (vocabulary_.in_words && accept_word("not"))) return unary(Op::Not, prefixed());
    refuse_spins_operators();
    if (auto formula = vocabulary_.read_shorthand ? vocabulary_.read_shorthand(in_) : std::nullopt)
      return *formula;
    if (temporal_ && is_prefix_operator(word()) && operand_follows()) return under_operators(in_.word());
    if (temporal_ && at_quantifier()) {
      const Op quantifier = in_.word() == "E" ? Op::Exists : Op::ForAll;
      if (!in_.accept("[")) return unary(quantifier, prefixed());
      Formula path = implication();
      in_.expect("]");
      return unary(quantifier, std::move(path));
    }
    if (accept_word("true")) return constant(true);
    if (accept_word("false")) return constant(false);
    if (const auto id = vocabulary_.read_atom(in_)) return atom(*id);
    if (!in_.accept("(")) in_.fail_expected("a formula");
    Formula inner = implication();
    in_.expect(")");
    return inner;
  }

  Formula under_operators(std::string_view letters) {
    const auto span = letters.back() == 'X' ? std::nullopt : window();
    Formula formula = prefixed();
    for (std::size_t i = letters.size(); i-- > 0;) {
      constexpr std::array ops{Op::Next, Op::Finally, Op::Globally, Op::Exists, Op::ForAll};
      formula = unary(ops[std::string_view("XFGEA").find(letters[i])], std::move(formula));
      if (i + 1 == letters.size()) formula.window = span;
    }
    return formula;
  }

  Formula shml_operand() {
    const Scanner::Nesting nesting(in_);
    refuse_spins_operators();
    if (in_.accept_word("tt")) return constant(true);
    if (in_.accept_word("ff")) return violation();
    if (in_.accept_word("max")) return fixed_point();
    if (in_.peek_word() == "never" || in_.peek_word() == "always") {
      const bool forbids = in_.word() == "never";
      after_keyword_ = true;
      const Formula assertion = implication();
      after_keyword_ = false;
      return never(forbids ? assertion : negation(assertion));
    }
    if (in_.accept("[")) return box();
    if (!in_.accept("(")) return variable();
    Formula inner = shml();
    in_.expect(")");
    return inner;
  }

  Formula violation() {
    Formula formula{.op = Op::Violation};
    if (!in_.accept("{") || in_.accept("}")) return formula;
    do {
      const auto mark = vocabulary_.read_atom(in_);
      if (!mark) in_.fail_expected("an entity to mark");
      formula.indices.push_back(*mark);
    } while (in_.accept(","));
    in_.expect("}");
    return formula;
  }

  Formula box() {
    Formula assertion = implication();
    in_.expect("]");
    in_.accept(".");
    const std::vector<Binder> outside = binders_;
    for (Binder& binder : binders_) binder.guarded = true;
    Formula body = shml_operand();
    binders_ = outside;
    return binary(Op::Box, std::move(assertion), std::move(body));
  }

  Formula fixed_point() {
    const std::string name = in_.name("a variable");
    in_.expect(".", "a fixed point reads: max X. ([a] ff & [!a] X)");
    binders_.push_back({name});
    Formula formula = unary(Op::Max, shml());
    binders_.pop_back();
    formula.name = name;
    return formula;
  }

  Formula variable() {
    const std::string_view name = in_.peek_word();
    const auto binder =
        std::find_if(binders_.rbegin(), binders_.rend(), [&](const Binder& bound) { return bound.name == name; });
    if (binder == binders_.rend()) {
      in_.fail_expected("an sHML formula",
                        "write 'never F' or 'always F', or use tt, ff, [F] f, f & g and max X. f");
    }
    if (!binder->guarded) {
      in_.fail(fmt::format("the recursion on '{}' is unguarded", name),
               fmt::format("put a step before it, as in [true] {}", name));
    }
    return {.op = Op::Variable, .name = std::string(in_.word())};
  }

  Scanner& in_;
  const Vocabulary& vocabulary_;
  bool temporal_;
  bool after_keyword_ = false;
  int copies_ = 0;
  std::vector<Binder> binders_;
};

}  // namespace

Formula parse_assertion(Scanner& scanner, const Vocabulary& vocabulary) {
  return FormulaParser(scanner, vocabulary, false).implication();
}

Formula parse_temporal(Scanner& scanner, const Vocabulary& vocabulary) {
  const std::size_t start = scanner.offset();
  Formula formula = FormulaParser(scanner, vocabulary, true).implication();
  if (logic_of(formula) == Logic::Ctl && !is_well_quantified(formula, false)) {
    scanner.source().fail(scanner.span_from(start), "this formula mixes LTL and CTL",
                          "in CTL each of X, F, G and U has its own E or A, as in AG EF a or E[a U b]");
  }
  if (!vocabulary.timed && logic_of(formula) != Logic::Ctl && has_window(formula)) {
    scanner.source().fail(scanner.span_from(start), "a bound is offered only in CTL",
                          "say whether all runs are meant or some run, as in AF[0,5] a or EF[0,5] a");
  }
  return formula;
}

Formula parse_ltl(Scanner& scanner, const Vocabulary& vocabulary,
                  const std::function<bool(std::string_view)>& is_name) {
  const std::string_view word = scanner.peek_word(vocabulary.name_joiners);
  if ((word != "never" && word != "always") || is_name(word)) return parse_temporal(scanner, vocabulary);
  scanner.word();
  Formula operand = parse_temporal(scanner, vocabulary);
  const bool is_ctl = logic_of(operand) == Logic::Ctl;
  Formula formula = unary(Op::Globally, word == "never" ? negation(std::move(operand)) : std::move(operand));
  return is_ctl ? unary(Op::ForAll, std::move(formula)) : formula;
}

Formula parse_shml(Scanner& scanner, const Vocabulary& vocabulary) {
  return FormulaParser(scanner, vocabulary, false).shml();
}

Formula parse_property(Scanner& scanner, const Vocabulary& vocabulary) {
  return FormulaParser(scanner, vocabulary, false).at_shml() ? parse_shml(scanner, vocabulary)
                                                             : parse_temporal(scanner, vocabulary);
}

bool is_keyword(std::string_view name) {
  constexpr std::array<std::string_view, 6> others{"true", "false", "E", "A", "U", "R"};
  return is_prefix_operator(name) || std::ranges::count(shml_words, name) + std::ranges::count(others, name) > 0;
}

}  // namespace microtome::logic
