#include "cspoz/formats/term_reader.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "logic/parser.hpp"
#include "support/suggest.hpp"
#include "support/text.hpp"

namespace microtome::formats {

namespace oz = csp::oz;

void TermReader::require(const Term& term, oz::Sort sort, std::size_t start) const {
  const auto words = [&](oz::Sort one) -> std::string {
    if (one < 0) return one == oz::integer_sort ? "a number" : "a condition";
    return "one of " + prose_list(spec_.enumerations[one], "or", 5);
  };
  if (term.sort != sort)
    in_.place_from(start).fail(fmt::format("expected {}, found {}", words(sort), words(term.sort)));
}

oz::Term TermReader::of_sort(oz::Sort sort, Rule rule) {
  const std::size_t start = in_.offset();
  Term term = (this->*rule)();
  require(term, sort, start);
  return term;
}

oz::Number TermReader::number() {
  const std::size_t start = in_.offset();
  const Term term = of_sort(oz::integer_sort, &TermReader::sum);
  if (!oz::slots_of(term).empty()) in_.place_from(start).fail("expected a constant, found a variable");
  return oz::evaluate(term, {});
}

oz::Term TermReader::implication() {
  const Scanner::Nesting nesting(in_);
  const std::size_t start = in_.offset();
  Term premise = disjunction();
  if (!in_.looking_at("->")) return premise;
  require(premise, oz::boolean_sort, start);
  in_.take(2);
  return oz::compound(oz::Op::Implies, {std::move(premise), predicate()});
}

oz::Term TermReader::joined(oz::Op op, std::string_view symbol, Rule rule) {
  const std::size_t start = in_.offset();
  std::vector<Term> operands{(this->*rule)()};
  if (!in_.looking_at(symbol)) return std::move(operands[0]);
  require(operands[0], oz::boolean_sort, start);
  while (in_.accept(symbol)) {
    in_.accept(symbol);
    operands.push_back(of_sort(oz::boolean_sort, rule));
  }
  return oz::junction(op, std::move(operands));
}

oz::Term TermReader::negation() {
  if (!in_.accept("!")) return comparison();
  const Scanner::Nesting nesting(in_);
  return oz::compound(oz::Op::Not, {of_sort(oz::boolean_sort, &TermReader::negation)});
}

oz::Term TermReader::comparison() {
  constexpr auto relations = std::to_array<std::pair<std::string_view, oz::Op>>({{"==", oz::Op::Equal},
                                                                                 {"!=", oz::Op::NotEqual},
                                                                                 {"<=", oz::Op::LessOrEqual},
                                                                                 {">=", oz::Op::GreaterOrEqual},
                                                                                 {"<", oz::Op::Less},
                                                                                 {">", oz::Op::Greater}});
  const std::size_t start = in_.offset();
  Term left = sum();
  for (const auto& [symbol, op] : relations) {
    if (!in_.looking_at(symbol)) continue;
    if (op >= oz::Op::Less) require(left, oz::integer_sort, start);
    in_.take(symbol.size());
    Term right = of_sort(left.sort, &TermReader::sum);
    return oz::compound(op, {std::move(left), std::move(right)});
  }
  if (in_.peek() == '=') in_.fail("'=' does not compare", "write '=='");
  return left;
}

oz::Term TermReader::chain(std::string_view symbols, Rule rule) {
  constexpr std::array ops{oz::Op::Add, oz::Op::Subtract, oz::Op::Multiply, oz::Op::Divide, oz::Op::Modulo};
  const std::size_t start = in_.offset();
  Term left = (this->*rule)();
  for (int length = 0; symbols.find(in_.peek()) != std::string_view::npos && !in_.looking_at("->"); ++length) {
    if (length == Scanner::deepest_nesting) in_.fail("this expression is too long");
    require(left, oz::integer_sort, start);
    const oz::Op op = ops[std::string_view("+-*/%").find(in_.take(1))];
    const std::size_t second = in_.offset();
    std::vector<Term> operands;
    operands.push_back(std::move(left));
    operands.push_back(of_sort(oz::integer_sort, rule));
    if (op >= oz::Op::Divide && (operands[1].op != oz::Op::Constant || operands[1].number <= 0)) {
      in_.place_from(second).fail("the divisor must be a positive constant");
    }
    const bool is_known = operands[0].op == oz::Op::Constant && operands[1].op == oz::Op::Constant;
    left = oz::compound(op, std::move(operands));
    try {
      if (is_known) left = oz::constant(oz::evaluate(left, {}));
    } catch (const LimitReached&) {
      in_.place_from(start).fail("this number does not fit in 62 bits");
    }
  }
  return left;
}

oz::Term TermReader::primary() {
  if (in_.at_digit()) return oz::constant(static_cast<oz::Number>(in_.integer("a number", oz::infinity - 1)));
  if (!in_.looking_at("->") && in_.accept("-")) {
    const Scanner::Nesting nesting(in_);
    Term operand = of_sort(oz::integer_sort, &TermReader::primary);
    if (operand.op == oz::Op::Constant) return oz::constant(-operand.number);
    return oz::compound(oz::Op::Negate, {std::move(operand)});
  }
  if (in_.accept("!")) {
    const Scanner::Nesting nesting(in_);
    return oz::compound(oz::Op::Not, {of_sort(oz::boolean_sort, &TermReader::primary)});
  }
  if (in_.accept("(")) {
    Term inner = implication();
    in_.expect(")");
    return inner;
  }
  if (in_.accept_word("true")) return oz::truth(true);
  if (in_.accept_word("false")) return oz::truth(false);
  if (!in_.accept_word("if")) return named();
  Term condition = predicate();
  in_.expect_word("then");
  Term consequence = implication();
  in_.expect_word("else");
  Term alternative = of_sort(consequence.sort, &TermReader::implication);
  return oz::compound(oz::Op::If, {std::move(condition), std::move(consequence), std::move(alternative)});
}

oz::Term TermReader::named() {
  if (in_.peek_word().empty()) in_.fail_expected("an expression");
  const std::size_t start = in_.offset();
  const std::string name(in_.word());
  const bool compares = in_.looking_at("!=") && !in_.looking_at("!==");
  if (const auto index = operation_ != nullptr && !compares
                             ? index_named(operation_->parameters, name + in_.peek())
                             : std::nullopt) {
    in_.take(1);
    return oz::reading(spec_.parameter(*index), operation_->parameters[*index].type.sort);
  }
  if (const auto variable = index_named(spec_.variables, name)) {
    const oz::Sort sort = spec_.variables[*variable].type.sort;
    if (!in_.accept("'")) return oz::reading(*variable, sort);
    if (operation_ == nullptr) in_.place_from(start).fail("only an operation can speak of a primed variable");
    if (std::ranges::count(operation_->changes, *variable) == 0) {
      in_.place_from(start).fail(fmt::format("{} does not change '{}'", operation_->name, name),
                                 fmt::format("list it, as in: op {} changes {}: ...", operation_->name, name));
    }
    return oz::reading(spec_.primed(*variable), sort);
  }
  if (const auto known = constants_.find(name); known != constants_.end()) return known->second;
  std::vector<std::string> names = texts_of(spec_.variables, [](const oz::Variable& one) { return one.name; });
  for (const auto& [known, value] : constants_) names.push_back(known);
  for (const oz::Property& property : spec_.properties) names.push_back(property.name);
  for (const oz::Variable& parameter :
       operation_ != nullptr ? operation_->parameters : std::vector<oz::Variable>())
    names.push_back(parameter.name);
  for (const oz::Operation& channel : spec_.operations) {
    if (channel.name == name) in_.place_from(start).fail(fmt::format("'{}' is an event, and has no value", name));
    if (operation_ == nullptr) names.push_back(channel.name);
  }
  in_.place_from(start).fail(fmt::format("'{}' is not declared", name), did_you_mean(name, names));
}

oz::Property read_class_formula(Scanner& scanner, const oz::Class& spec, const ClassConstants& constants) {
  oz::Property property;
  const auto add = [&](oz::Atom atom) {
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

}  // namespace microtome::formats
