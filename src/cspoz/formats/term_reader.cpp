#include "cspoz/formats/term_reader.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "logic/parser.hpp"
#include "support/suggest.hpp"
#include "support/text.hpp"

namespace microtome::cspoz {

void TermReader::require(const Term& term, Sort sort, std::size_t start) const {
  const auto words = [&](Sort one) -> std::string {
    if (one < 0) return one == integer_sort ? "a number" : "a condition";
    return "one of " + prose_list(spec_.enumerations[one], "or", 5);
  };
  if (term.sort != sort)
    in_.place_from(start).fail(fmt::format("expected {}, found {}", words(sort), words(term.sort)));
}

cspoz::Term TermReader::of_sort(Sort sort, Rule rule) {
  const std::size_t start = in_.offset();
  Term term = (this->*rule)();
  require(term, sort, start);
  return term;
}

Number TermReader::number() {
  const std::size_t start = in_.offset();
  const Term term = of_sort(integer_sort, &TermReader::sum);
  if (!slots_of(term).empty()) in_.place_from(start).fail("expected a constant, found a variable");
  return evaluate(term, {});
}

cspoz::Term TermReader::implication() {
  const Scanner::Nesting nesting(in_);
  const std::size_t start = in_.offset();
  Term premise = disjunction();
  if (!in_.looking_at("->")) return premise;
  require(premise, boolean_sort, start);
  in_.take(2);
  return compound(Op::Implies, {std::move(premise), predicate()});
}

cspoz::Term TermReader::joined(Op op, std::string_view symbol, Rule rule) {
  const std::size_t start = in_.offset();
  std::vector<Term> operands{(this->*rule)()};
  if (!in_.looking_at(symbol)) return std::move(operands[0]);
  require(operands[0], boolean_sort, start);
  while (in_.accept(symbol)) {
    in_.accept(symbol);
    operands.push_back(of_sort(boolean_sort, rule));
  }
  return junction(op, std::move(operands));
}

cspoz::Term TermReader::negation() {
  if (!in_.accept("!")) return comparison();
  const Scanner::Nesting nesting(in_);
  return compound(Op::Not, {of_sort(boolean_sort, &TermReader::negation)});
}

cspoz::Term TermReader::comparison() {
  constexpr auto relations = std::to_array<std::pair<std::string_view, Op>>({{"==", Op::Equal},
                                                                             {"!=", Op::NotEqual},
                                                                             {"<=", Op::LessOrEqual},
                                                                             {">=", Op::GreaterOrEqual},
                                                                             {"<", Op::Less},
                                                                             {">", Op::Greater}});
  const std::size_t start = in_.offset();
  Term left = sum();
  for (const auto& [symbol, op] : relations) {
    if (!in_.looking_at(symbol)) continue;
    if (op >= Op::Less) require(left, integer_sort, start);
    in_.take(symbol.size());
    Term right = of_sort(left.sort, &TermReader::sum);
    return compound(op, {std::move(left), std::move(right)});
  }
  if (in_.peek() == '=') in_.fail("'=' does not compare", "write '=='");
  return left;
}

cspoz::Term TermReader::chain(std::string_view symbols, Rule rule) {
  constexpr std::array ops{Op::Add, Op::Subtract, Op::Multiply, Op::Divide, Op::Modulo};
  const std::size_t start = in_.offset();
  Term left = (this->*rule)();
  for (int length = 0; symbols.find(in_.peek()) != std::string_view::npos && !in_.looking_at("->"); ++length) {
    if (length == Scanner::deepest_nesting) in_.fail("this expression is too long");
    require(left, integer_sort, start);
    const Op op = ops[std::string_view("+-*/%").find(in_.take(1))];
    const std::size_t second = in_.offset();
    std::vector<Term> operands;
    operands.push_back(std::move(left));
    operands.push_back(of_sort(integer_sort, rule));
    if (op >= Op::Divide && (operands[1].op != Op::Constant || operands[1].number <= 0)) {
      in_.place_from(second).fail("the divisor must be a positive constant");
    }
    const bool is_known = operands[0].op == Op::Constant && operands[1].op == Op::Constant;
    left = compound(op, std::move(operands));
    try {
      if (is_known) left = constant(evaluate(left, {}));
    } catch (const LimitReached&) {
      in_.place_from(start).fail("this number does not fit in 62 bits");
    }
  }
  return left;
}

cspoz::Term TermReader::primary() {
  if (in_.at_digit()) return constant(static_cast<Number>(in_.integer("a number", infinity - 1)));
  if (!in_.looking_at("->") && in_.accept("-")) {
    const Scanner::Nesting nesting(in_);
    Term operand = of_sort(integer_sort, &TermReader::primary);
    if (operand.op == Op::Constant) return constant(-operand.number);
    return compound(Op::Negate, {std::move(operand)});
  }
  if (in_.accept("!")) {
    const Scanner::Nesting nesting(in_);
    return compound(Op::Not, {of_sort(boolean_sort, &TermReader::primary)});
  }
  if (in_.accept("(")) {
    Term inner = implication();
    in_.expect(")");
    return inner;
  }
  if (in_.accept_word("true")) return truth(true);
  if (in_.accept_word("false")) return truth(false);
  if (!in_.accept_word("if")) return named();
  Term condition = predicate();
  in_.expect_word("then");
  Term consequence = implication();
  in_.expect_word("else");
  Term alternative = of_sort(consequence.sort, &TermReader::implication);
  return compound(Op::If, {std::move(condition), std::move(consequence), std::move(alternative)});
}

cspoz::Term TermReader::named() {
  if (in_.peek_word().empty()) in_.fail_expected("an expression");
  const std::size_t start = in_.offset();
  const std::string name(in_.word());
  const bool compares = in_.looking_at("!=") && !in_.looking_at("!==");
  if (const auto index = operation_ != nullptr && !compares
                             ? index_named(operation_->parameters, name + in_.peek())
                             : std::nullopt) {
    in_.take(1);
    return reading(spec_.parameter(*index), operation_->parameters[*index].type.sort);
  }
  if (const auto variable = index_named(spec_.variables, name)) {
    const Sort sort = spec_.variables[*variable].type.sort;
    if (!in_.accept("'")) return reading(*variable, sort);
    if (operation_ == nullptr) in_.place_from(start).fail("only an operation can speak of a primed variable");
    if (std::ranges::count(operation_->changes, *variable) == 0) {
      in_.place_from(start).fail(fmt::format("{} does not change '{}'", operation_->name, name),
                                 fmt::format("list it, as in: op {} changes {}: ...", operation_->name, name));
    }
    return reading(spec_.primed(*variable), sort);
  }
  if (const auto known = constants_.find(name); known != constants_.end()) return known->second;
  std::vector<std::string> names = texts_of(spec_.variables, [](const Variable& one) { return one.name; });
  for (const auto& [known, value] : constants_) names.push_back(known);
  for (const Property& property : spec_.properties) names.push_back(property.name);
  for (const Variable& parameter : operation_ != nullptr ? operation_->parameters : std::vector<Variable>())
    names.push_back(parameter.name);
  for (const Operation& channel : spec_.operations) {
    if (channel.name == name) in_.place_from(start).fail(fmt::format("'{}' is an event, and has no value", name));
    if (operation_ == nullptr) names.push_back(channel.name);
  }
  in_.place_from(start).fail(fmt::format("'{}' is not declared", name), did_you_mean(name, names));
}

Property read_class_formula(Scanner& scanner, const Class& spec, const ClassConstants& constants) {
  Property property;
  const auto add = [&](Atom atom) {
    property.atoms.push_back(std::move(atom));
    return static_cast<logic::AtomId>(property.atoms.size() - 1);
  };
  const auto read_atom = [&](Scanner& in) -> std::optional<logic::AtomId> {
    const std::size_t start = in.offset();
    // An event and a value of an enumeration may share a name.
    if (const auto channel = index_named(spec.operations, in.word())) {
      if (!in.looking_at("==") && !in.looking_at("!=")) return add({channel});
    }
    in.rewind(start);
    const bool bracketed = in.peek() == '(';
    try {
      return add({std::nullopt, TermReader(in, spec, constants).atomic_predicate()});
    } catch (const InputError&) {
      if (!bracketed) throw;
      in.rewind(start);
      return std::nullopt;
    }
  };
  const std::size_t start = scanner.offset();
  property.formula = logic::parse_ltl(scanner, {read_atom}, [&](std::string_view word) {
    return index_named(spec.variables, word) || index_named(spec.operations, word);
  });
  property.place = scanner.place_from(start);
  scanner.expect_end();
  if (logic::logic_of(property.formula) == logic::Logic::Ctl)
    property.place.fail("a class's property is LTL, without E or A");
  property.text = single_spaced(scanner.source().text().substr(start, property.place.span.length));
  return property;
}

}  // namespace microtome::cspoz
