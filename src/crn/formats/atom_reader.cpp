#include "crn/formats/atom_reader.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "crn/oracle/oracle.hpp"
#include "logic/parser.hpp"
#include "support/suggest.hpp"
#include "support/text.hpp"

namespace microtome::crn {
namespace {

using AtomOp = Expression::Op;

struct Comparator {
  std::string_view symbol;
  AtomOp op;
  bool mirrored = false;
};

std::optional<Comparator> accept_comparator(Scanner& in) {
  constexpr std::array<Comparator, 7> comparators{{{"<=", AtomOp::LessOrEqual},
                                                   {">=", AtomOp::LessOrEqual, true},
                                                   {"==", AtomOp::Equal},
                                                   {"!=", AtomOp::NotEqual},
                                                   {"<", AtomOp::Less},
                                                   {">", AtomOp::Less, true},
                                                   {"=", AtomOp::Equal}}};
  if (in.looking_at("=>")) return std::nullopt;
  for (const Comparator& comparator : comparators) {
    if (in.accept(comparator.symbol)) return comparator;
  }
  return std::nullopt;
}

std::string too_many_terms() {
  return fmt::format("with its names written out, this passes the limit of {} terms", Expression::largest);
}

struct OperatorCount {
  std::size_t temporal = 0;
  std::size_t windows = 0;

  void add(const logic::Formula& formula) {
    temporal += formula.op >= logic::Op::Next ? 1 : 0;
    windows += formula.window ? 1 : 0;
    for (const logic::Formula& operand : formula.operands) add(operand);
  }
};

}  // namespace

std::string written_text(const Source& source, Span span) {
  std::string text;
  Scanner in(source, span, suite_syntax);
  for (std::size_t end = in.offset(); !in.at_end();) {
    const std::size_t start = in.offset();
    if (start > end) text += ' ';
    if (!in.quoted()) in.take(1);
    end = start + in.span_from(start).length;
    text += source.text().substr(start, end - start);
  }
  return text;
}

Expression WrittenFormula::condition_of(const logic::Formula& assertion) const {
  Expression result = expression_of(assertion, [&](logic::AtomId atom) { return atoms[atom].condition; });
  if (result.size > Expression::largest) place.fail(too_many_terms());
  return result;
}

void refuse_primes(const Expression& expression, const Suite& suite, const Place& place) {
  if (reads_any(expression, [&](std::uint32_t read) { return suite.variables().is_primed(read); }))
    place.fail("a primed count compares two runs, which only a test of a suite does");
}

WrittenFormula read_formula_on_one_run(const Source& source, const Suite& suite) {
  Scanner in(source, suite_syntax);
  const Definitions no_definitions;
  WrittenFormula written = AtomReader(in, suite, no_definitions, nullptr).formula();
  in.expect_end();
  for (const Atom& atom : written.atoms) refuse_primes(atom.condition, suite, written.place);
  return written;
}

Probe WrittenFormula::probe_of(logic::Formula part, const TestVariables& variables) const {
  if (logic::logic_of(part) == logic::Logic::Ctl) {
    place.fail("an oracle is judged on single runs, so it has no E or A", "use F, G, U, R and X");
  }
  OperatorCount operators;
  operators.add(part);
  const std::vector<logic::AtomId> kept = logic::atoms_of(part);
  if (operators.temporal > most_temporal_operators || kept.size() > most_oracle_atoms) {
    place.fail(fmt::format("an oracle may have up to {} temporal operators and {} comparisons",
                           most_temporal_operators, most_oracle_atoms),
               "split the test, or name a part with 'let'");
  }
  if (operators.windows > 0 && logic::uses(part, logic::Op::Next)) {
    place.fail("X counts firings and a window measures time; one oracle cannot have both");
  }
  logic::renumber_atoms(part, [&](logic::AtomId id) {
    return static_cast<logic::AtomId>(std::ranges::lower_bound(kept, id) - kept.begin());
  });
  Probe probe{.formula = std::move(part)};
  std::array<bool, 2> reads{};
  for (const logic::AtomId id : kept) {
    probe.atoms.push_back(atoms[id]);
    for (const std::uint32_t variable : variables_of(atoms[id].condition)) {
      if (variables.is_count(variable)) reads[variables.is_primed(variable) ? 1 : 0] = true;
    }
  }
  probe.copies = !reads[1] ? Copies::Base : reads[0] ? Copies::Both : Copies::FollowUp;
  return probe;
}

WrittenFormula AtomReader::formula() {
  WrittenFormula written;
  const auto read_atom = [&](Scanner& /*in*/) -> std::optional<logic::AtomId> {
    const std::size_t start = in_.offset();
    auto found = atom();
    if (!found) return std::nullopt;
    found->text = written_text(in_.source(), in_.span_from(start));
    written.atoms.push_back(std::move(*found));
    return written.atoms.size() - 1;
  };
  const std::size_t start = in_.offset();
  written.formula = logic::parse_ltl(in_, {.read_atom = read_atom, .timed = true}, [&](std::string_view word) {
    const Network& network = suite_.network;
    return network.find(word) || definitions_.contains(word) || network.constants.contains(word) ||
           std::ranges::count(network.rules, word, &Rule::name) > 0;
  });
  written.place = in_.place_from(start);
  return written;
}

std::optional<Atom> AtomReader::atom() {
  const char first = in_.peek();
  const bool starts = is_word_character(first) || first == '"' || first == '.' || in_.looking_at("#[") ||
                      (first == '-' && !in_.looking_at("->")) || (first == '(' && bracket_holds_a_number());
  if (!starts) return std::nullopt;
  if (const auto named = definitions_.find(in_.peek_word());
      named != definitions_.end() && named->second.is_condition) {
    return Atom{.condition = quantity(true), .named = true};
  }
  Expression left = sum();
  std::optional<Atom> chain;
  while (const auto comparator = accept_comparator(in_)) {
    Expression right = sum();
    Expression link =
        comparator->mirrored ? joined(comparator->op, right, left) : joined(comparator->op, left, right);
    chain = {.condition = chain ? joined(AtomOp::And, chain->condition, link) : link,
             .mirrored = comparator->mirrored};
    left = std::move(right);
  }
  if (!chain) in_.fail_expected("a comparison", "compare numbers with ==, !=, <, <=, > or >=");
  return chain;
}

/// Tells "(A + B) > 2" from "(A > 2)" by what follows the closing bracket.
bool AtomReader::bracket_holds_a_number() {
  const std::size_t start = in_.offset();
  int depth = 0;
  do {
    depth += (in_.peek() == '(' ? 1 : 0) - (in_.peek() == ')' ? 1 : 0);
    if (!in_.quoted()) in_.take(1);
  } while (depth > 0 && !in_.at_end());
  const bool continues =
      !in_.at_end() && !in_.looking_at("->") && !in_.looking_at("=>") &&
      (std::string_view("+-*/%^<>=").find(in_.peek()) != std::string_view::npos || in_.looking_at("!="));
  in_.rewind(start);
  return continues;
}

Expression AtomReader::joined(AtomOp op, Expression left, Expression right) {
  if (left.size + right.size > Expression::largest) in_.fail(too_many_terms());
  return operation(op, std::move(left), std::move(right));
}

Expression AtomReader::sum() {
  Expression value = product();
  while ((in_.peek() == '+' || in_.peek() == '-') && !in_.looking_at("->")) {
    const AtomOp op = in_.take(1) == "+" ? AtomOp::Add : AtomOp::Subtract;
    value = joined(op, std::move(value), product());
  }
  return value;
}

Expression AtomReader::product() {
  Expression value = signed_power();
  while (in_.peek() == '*' || in_.peek() == '/' || in_.peek() == '%') {
    const char symbol = in_.take(1)[0];
    const AtomOp op = symbol == '*' ? AtomOp::Multiply : symbol == '/' ? AtomOp::Divide : AtomOp::Modulo;
    value = joined(op, std::move(value), signed_power());
  }
  return value;
}

Expression AtomReader::signed_power() {
  const Scanner::Nesting nesting(in_);
  if (!in_.looking_at("->") && in_.accept("-")) return joined(AtomOp::Subtract, number(0), signed_power());
  Expression base = primary();
  return in_.accept("^") ? joined(AtomOp::Power, std::move(base), signed_power()) : base;
}

Expression AtomReader::primary() {
  if (in_.at_digit() || in_.peek() == '.') return number(in_.real("a number"));
  if (in_.looking_at("#[")) return probe(false);
  if (in_.accept("(")) {
    Expression inner = sum();
    in_.expect(")");
    return inner;
  }
  if (auto result = call()) return std::move(*result);
  return quantity(false);
}

std::optional<Expression> AtomReader::call() {
  const std::map<std::string_view, AtomOp> functions{
      {"min", AtomOp::Min},         {"max", AtomOp::Max},  {"abs", AtomOp::Abs}, {"floor", AtomOp::Floor},
      {"ceil", AtomOp::Ceiling},    {"exp", AtomOp::Exp},  {"log", AtomOp::Log}, {"sqrt", AtomOp::Root},
      {"log10", AtomOp::LogToBase}, {"TIME", AtomOp::Time}};
  const std::size_t start = in_.offset();
  const auto function = functions.find(in_.word());
  const bool called = function != functions.end() && in_.accept("(");
  if (!called || function->second == AtomOp::Time) {
    in_.rewind(start);
    return called ? std::optional(probe(true)) : std::nullopt;
  }
  const AtomOp op = function->second;
  Expression value = sum();
  if (op == AtomOp::Min || op == AtomOp::Max) {
    while (in_.accept(",")) value = joined(op, std::move(value), sum());
  } else if (op == AtomOp::Root || op == AtomOp::LogToBase) {
    value = operation(op, number(op == AtomOp::Root ? 2 : 10), std::move(value));
  } else {
    value = operation(op, std::move(value));
  }
  in_.expect(")");
  return value;
}

Expression AtomReader::probe(bool timed) {
  if (probes_ == nullptr) in_.fail("#[...] and TIME(...) cannot stand in a definition or inside each other");
  const std::size_t start = in_.offset();
  in_.expect(timed ? "TIME" : "#[");
  if (timed) in_.expect("(");
  const WrittenFormula inner = AtomReader(in_, suite_, definitions_, nullptr).formula();
  in_.expect(timed ? ")" : "]");
  if (timed && logic::logic_of(inner.formula) != logic::Logic::Assertion) {
    inner.place.fail("TIME takes a condition on one state", "TIME(p) is the mean time at which p first holds");
  }
  probes_->push_back(
      inner.probe_of(timed ? logic::unary(logic::Op::Finally, inner.formula) : inner.formula, variables_));
  probes_->back().timed = timed;
  probes_->back().text = written_text(in_.source(), in_.span_from(start));
  return microtome::variable(variables_.probe(probes_->size() - 1));
}

Expression AtomReader::quantity(bool is_condition) {
  const std::size_t start = in_.offset();
  const std::string name = in_.name("a species or a number");
  const Expression value = value_named(name, in_.span_from(start), is_condition);
  const bool primed = in_.accept("'");
  bool initial = false;
  if (in_.accept("[")) {
    initial = in_.accept_word("0");
    if (!initial && !in_.accept_word("t")) {
      in_.fail_expected("0", fmt::format("{0}[0] is the initial count; F[5,5]({0} == 1) is about time 5", name));
    }
    in_.expect("]");
  }
  return substitute(value, [&](std::uint32_t old) {
    if (primed && variables_.is_primed(old)) {
      in_.source().fail(in_.span_from(start), fmt::format("'{}' already reads the follow-up", name));
    }
    const SpeciesId id = variables_.species_of(old);
    const bool follows = primed || variables_.is_primed(old);
    return microtome::variable(initial || !variables_.is_count(old) ? variables_.initial(id, follows)
                                                                    : variables_.count(id, follows));
  });
}

Expression AtomReader::value_named(const std::string& name, Span span, bool is_condition) {
  const Network& network = suite_.network;
  if (const auto id = network.find(name)) return microtome::variable(*id);
  if (const auto named = definitions_.find(name); named != definitions_.end()) {
    if (named->second.is_condition != is_condition) {
      in_.source().fail(span, fmt::format("'{}' is a condition, not a number", name));
    }
    return named->second.value;
  }
  if (const auto rule = std::ranges::find(network.rules, name, &Rule::name); rule != network.rules.end()) {
    if (reads_time(rule->value)) {
      in_.source().fail(span,
                        fmt::format("the rule for '{}' reads the time, and only counts can be asked about", name));
    }
    return rule->value;
  }
  if (const auto constant = network.constants.find(name); constant != network.constants.end())
    return number(constant->second);
  if (in_.peek() == '(' && !logic::is_keyword(name)) {
    in_.source().fail(span, fmt::format("unknown function '{}'", name),
                      "the functions are min, max, abs, floor, ceil, sqrt, exp, log and log10");
  }
  std::vector<std::string> names = network.species_names();
  for (const auto& [defined, definition] : definitions_) names.push_back(defined);
  const std::string near = did_you_mean(name, names);
  in_.source().fail(span, fmt::format("unknown species '{}'", name),
                    logic::is_keyword(name) && in_.peek() == '[' ? "an operand goes in round brackets: FG(Y == 0)"
                    : near.empty() ? "the species are " + prose_list(network.species_names(), "and", 12)
                                   : near);
}

}  // namespace microtome::crn
