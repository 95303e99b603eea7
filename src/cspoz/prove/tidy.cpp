#include "cspoz/prove/tidy.hpp"

#include <algorithm>

namespace microtome::cspoz {
namespace {

/// A constant, and terms that are no sums with their factors.
struct LinearSum {
  std::vector<std::pair<Term, Number>> terms;
  Number offset = 0;

  void add(const Term& term, Number factor) {
    const auto& operands = term.operands;
    const auto times = [&](Number number) {
      return evaluate(compound(Op::Multiply, {constant(factor), constant(number)}), {});
    };
    if (slots_of(term).empty()) {
      offset = evaluate(compound(Op::Add, {constant(offset), constant(times(evaluate(term, {})))}), {});
    } else if (term.op == Op::Add || term.op == Op::Subtract) {
      add(operands[0], factor);
      add(operands[1], term.op == Op::Add ? factor : -factor);
    } else if (term.op == Op::Negate) {
      add(operands[0], -factor);
    } else if (term.op == Op::Multiply && operands[0].op == Op::Constant) {
      add(operands[1], times(operands[0].number));
    } else {
      terms.emplace_back(term, factor);
    }
  }

  /// The terms whose factors have this sign, and then `extra`.
  Term side(Number sign, Number extra) const {
    std::optional<Term> sum;
    for (const auto& [term, factor] : terms) {
      if (factor * sign <= 0) continue;
      const Term scaled = factor == sign ? term : compound(Op::Multiply, {constant(factor * sign), term});
      sum = sum ? compound(Op::Add, {*sum, scaled}) : scaled;
    }
    if (!sum || extra == 0) return sum.value_or(constant(extra));
    return compound(extra > 0 ? Op::Add : Op::Subtract, {*sum, constant(extra > 0 ? extra : -extra)});
  }
};

Term with_value(Term term, Slot slot, Number value) {
  if (term.op == Op::Read && term.number == slot) return constant(value, term.sort);
  for (Term& operand : term.operands) operand = with_value(std::move(operand), slot, value);
  return term;
}

class Tidier {
 public:
  explicit Tidier(const Class& spec) : spec_(spec) {}

  /// `term` if `wanted`, or else its negation.
  Term tidy(const Term& term, bool wanted) const {
    if (slots_of(term).empty()) return truth((evaluate(term, {}) != 0) == wanted);
    if (term.op == Op::Not) return tidy(term.operands[0], !wanted);
    if (term.op == Op::And || term.op == Op::Or) {
      std::vector<Term> operands;
      operands.reserve(term.operands.size());
      for (const Term& operand : term.operands) operands.push_back(tidy(operand, wanted));
      return (term.op == Op::And) == wanted ? conjunction(operands) : junction(Op::Or, operands);
    }
    for (const Slot slot : slots_of(term)) {
      if (spec_.variables[slot].type.sort >= 0) return by_cases(term, wanted, slot);
    }
    if (!is_comparison(term.op)) return wanted ? term : compound(Op::Not, {term});
    const Op op = wanted ? term.op : opposite(term.op);
    return term.operands[0].sort == boolean_sort ? compound(op, term.operands) : comparison(op, term.operands);
  }

 private:
  Term by_cases(const Term& term, bool wanted, Slot slot) const {
    const Type& type = spec_.variables[slot].type;
    std::vector<Term> cases;
    for (Number value = 0; value <= type.high; ++value) {
      cases.push_back(tidy(with_value(term, slot, value), wanted));
    }
    if (std::ranges::count(cases, cases[0]) == std::ssize(cases)) return cases[0];
    const auto test = [&](Op op, Number value) {
      return compound(op, {reading(slot, type.sort), constant(value, type.sort)});
    };
    if (cases.size() > 2 && std::ranges::count(cases, truth(true)) == std::ssize(cases) - 1) {
      const auto odd = std::ranges::find_if(cases, [](const Term& one) { return one != truth(true); });
      return junction(Op::Or, {test(Op::NotEqual, odd - cases.begin()), *odd});
    }
    for (Number value = 0; value <= type.high; ++value)
      cases[value] = junction(Op::And, {test(Op::Equal, value), cases[value]});
    return junction(Op::Or, cases);
  }

  /// The earliest variable comes first, and the constant last.
  Term comparison(Op op, const std::vector<Term>& sides) const {
    LinearSum sum;
    sum.add(sides[0], 1);
    sum.add(sides[1], -1);
    if (sum.terms.empty()) return compound(op, sides);
    std::ranges::stable_sort(sum.terms, {}, [](const auto& item) { return slots_of(item.first); });
    if (sum.terms[0].second < 0) {
      for (auto& item : sum.terms) item.second = -item.second;
      sum.offset = -sum.offset;
      op = mirrored(op);
    }
    const Number bound = -sum.offset + (op == Op::Greater ? 1 : 0) - (op == Op::Less ? 1 : 0);
    op = op == Op::Less ? Op::LessOrEqual : op == Op::Greater ? Op::GreaterOrEqual : op;
    const Term left = sum.side(1, 0);
    if (sum.terms.size() == 1 && left.op == Op::Read) {
      const Type& type = spec_.variables[left.number].type;
      if ((op == Op::LessOrEqual && bound >= type.high) || (op == Op::GreaterOrEqual && bound <= type.low))
        return truth(true);
      if ((op == Op::LessOrEqual && bound == type.low) || (op == Op::GreaterOrEqual && bound == type.high))
        op = Op::Equal;
    }
    return compound(op, {left, sum.side(-1, bound)});
  }

  /// Joins a <= b and a >= b.
  static Term conjunction(const std::vector<Term>& operands) {
    const std::vector<Term> all = conjuncts_of(junction(Op::And, operands));
    std::vector<Term> joined = all;
    for (Term& term : joined) {
      if (term.op != Op::LessOrEqual && term.op != Op::GreaterOrEqual) continue;
      if (std::ranges::count(all, compound(mirrored(term.op), term.operands)) > 0) term.op = Op::Equal;
    }
    return junction(Op::And, joined);
  }

  const Class& spec_;
};

}  // namespace

Term tidy(const Class& spec, const Term& predicate) {
  return Tidier(spec).tidy(predicate, true);
}

}  // namespace microtome::cspoz
