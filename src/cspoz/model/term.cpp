#include "cspoz/model/term.hpp"

#include <algorithm>

#include "support/error.hpp"
#include "support/sorted.hpp"

namespace microtome::cspoz {
namespace {

void gather_slots(const Term& term, std::vector<Slot>& slots) {
  if (term.op == Op::Read) slots.push_back(static_cast<Slot>(term.number));
  for (const Term& operand : term.operands) gather_slots(operand, slots);
}

Number within_range(Number value) {
  if (value <= -infinity || value >= infinity) throw LimitReached("an integer has grown beyond 62 bits");
  return value;
}

Number combine(Op op, Number left, Number right) {
  switch (op) {
    case Op::Equal: return Number{left == right};
    case Op::NotEqual: return Number{left != right};
    case Op::Less: return Number{left < right};
    case Op::LessOrEqual: return Number{left <= right};
    case Op::Greater: return Number{left > right};
    case Op::GreaterOrEqual: return Number{left >= right};
    case Op::Add: return within_range(left + right);
    case Op::Subtract: return within_range(left - right);
    case Op::Divide: return floor_divide(left, right);
    case Op::Modulo: return left - right * floor_divide(left, right);
    default: {
      Number product = 0;
      return within_range(__builtin_mul_overflow(left, right, &product) ? infinity : product);
    }
  }
}

}  // namespace

Op opposite(Op op) {
  switch (op) {
    case Op::Equal: return Op::NotEqual;
    case Op::NotEqual: return Op::Equal;
    case Op::Less: return Op::GreaterOrEqual;
    case Op::LessOrEqual: return Op::Greater;
    case Op::Greater: return Op::LessOrEqual;
    default: return Op::Less;
  }
}

Op mirrored(Op op) {
  switch (op) {
    case Op::Less: return Op::Greater;
    case Op::LessOrEqual: return Op::GreaterOrEqual;
    case Op::Greater: return Op::Less;
    case Op::GreaterOrEqual: return Op::LessOrEqual;
    default: return op;
  }
}

Term constant(Number number, Sort sort) {
  return {Op::Constant, sort, number};
}

Term truth(bool value) {
  return constant(Number{value}, boolean_sort);
}

Term reading(Slot slot, Sort sort) {
  return {Op::Read, sort, slot};
}

Term compound(Op op, std::vector<Term> operands) {
  const Sort sort = op == Op::If ? operands[1].sort : op >= Op::Add ? integer_sort : boolean_sort;
  return {op, sort, 0, std::move(operands)};
}

Term junction(Op op, std::vector<Term> operands) {
  const bool neutral = op == Op::And;
  std::vector<Term> flat;
  const auto add = [&](Term& term) {
    if (term != truth(neutral) && std::ranges::find(flat, term) == flat.end()) flat.push_back(std::move(term));
  };
  for (Term& operand : operands) {
    if (operand == truth(!neutral)) return operand;
    if (operand.op == op) {
      std::ranges::for_each(operand.operands, add);
    } else {
      add(operand);
    }
  }
  if (flat.size() > 1) return compound(op, std::move(flat));
  return flat.empty() ? truth(neutral) : std::move(flat[0]);
}

std::vector<Term> conjuncts_of(const Term& predicate) {
  if (predicate == truth(true)) return {};
  return predicate.op == Op::And ? predicate.operands : std::vector{predicate};
}

std::vector<Slot> slots_of(const Term& term) {
  std::vector<Slot> slots;
  gather_slots(term, slots);
  sort_unique(slots);
  return slots;
}

Number evaluate(const Term& term, std::span<const Number> frame) {
  if (term.op == Op::Constant) return term.number;
  if (term.op == Op::Read) return frame[term.number];
  if (term.op == Op::And || term.op == Op::Or) {
    const Number deciding{term.op == Op::Or};
    Number result = 1 - deciding;
    for (const Term& operand : term.operands) {
      const Number value = evaluate(operand, frame);
      if (value == deciding) return value;
      if (value == unset) result = unset;
    }
    return result;
  }
  const Number first = evaluate(term.operands[0], frame);
  if (first == unset) return unset;
  switch (term.op) {
    case Op::If: return evaluate(term.operands[first != 0 ? 1 : 2], frame);
    case Op::Implies: return first == 0 ? 1 : evaluate(term.operands[1], frame);
    case Op::Not: return 1 - first;
    case Op::Negate: return -first;
    default: {
      const Number second = evaluate(term.operands[1], frame);
      return second == unset ? unset : combine(term.op, first, second);
    }
  }
}

}  // namespace microtome::cspoz
