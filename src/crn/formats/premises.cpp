#include "crn/formats/premises.hpp"

namespace microtome::crn {
namespace {

using PremiseOp = Expression::Op;

/// Works out, as conditions on the initial counts, which cases give a formula something to judge.
struct PremiseFinder {
  const WrittenFormula& written;
  TestVariables variables;

  /// An assertion that the initial counts settle. At time 0 they do so with or without "[0]".
  std::optional<Expression> settled(const logic::Formula& formula, bool at_start) const {
    if (logic::logic_of(formula) != logic::Logic::Assertion) return std::nullopt;
    const Expression condition = written.condition_of(formula);
    if (reads_any(condition,
                  [&](std::uint32_t v) { return variables.is_probe(v) || (!at_start && variables.is_count(v)); }))
      return std::nullopt;
    return substitute(condition, [&](std::uint32_t v) {
      return variable(variables.initial(variables.species_of(v), variables.is_primed(v)));
    });
  }

  /// False where the premise cannot hold.
  Expression possible(const logic::Formula& premise, bool at_start) const {
    if (auto condition = settled(premise, at_start)) return std::move(*condition);
    return over_operands(premise, at_start, &PremiseFinder::possible, logic::Op::And);
  }

  /// False where the formula holds for want of a premise.
  Expression tested(const logic::Formula& formula, bool at_start) const {
    if (formula.op != logic::Op::Implies)
      return over_operands(formula, at_start, &PremiseFinder::tested, logic::Op::Or);
    return joined(PremiseOp::And, possible(formula.operands[0], at_start), tested(formula.operands[1], at_start));
  }

  /// The parts of `needs_all` must all meet their conditions, and one part of the other junction.
  Expression over_operands(const logic::Formula& formula, bool at_start,
                           Expression (PremiseFinder::*condition_of)(const logic::Formula&, bool) const,
                           logic::Op needs_all) const {
    using logic::Op;
    if (formula.op == Op::Next || formula.op == Op::Finally || formula.op == Op::Globally)
      return (this->*condition_of)(formula.operands[0], false);
    if (formula.op == Op::Exists || formula.op == Op::ForAll)
      return (this->*condition_of)(formula.operands[0], at_start);
    if (formula.op != Op::And && formula.op != Op::Or) return number(1);
    Expression whole = (this->*condition_of)(formula.operands[0], at_start);
    for (const logic::Formula& operand : std::span(formula.operands).subspan(1))
      whole = joined(formula.op == needs_all ? PremiseOp::And : PremiseOp::Or, std::move(whole),
                     (this->*condition_of)(operand, at_start));
    return whole;
  }

  static Expression joined(PremiseOp op, Expression left, Expression right) {
    if (right == number(1)) std::swap(left, right);
    if (left == number(1)) return op == PremiseOp::And ? right : left;
    return operation(op, std::move(left), std::move(right));
  }
};

}  // namespace

Expression precondition_of(const WrittenFormula& written, const TestVariables& variables) {
  return PremiseFinder{written, variables}.tested(written.formula, true);
}

logic::Formula oracle_of(const WrittenFormula& written, const TestVariables& variables) {
  const logic::Formula* rest = &written.formula;
  while (rest->op == logic::Op::Implies && PremiseFinder{written, variables}.settled(rest->operands[0], true))
    rest = &rest->operands[1];
  return *rest;
}

}  // namespace microtome::crn
