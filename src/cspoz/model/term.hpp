#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace microtome::cspoz {

/// An integer, a truth value as 0 or 1, or the place of a name in its enumeration.
using Number = std::int64_t;
/// The value of a slot that has none yet.
inline constexpr Number unset = INT64_MIN;
/// The bound of an unbounded type. No computed value reaches it.
inline constexpr Number infinity = Number{1} << 62;

/// Enumerations are the sorts from 0 on.
using Sort = int;
inline constexpr Sort integer_sort = -1;
inline constexpr Sort boolean_sort = -2;

/// A class with n variables has them in slots 0 to n - 1, then their primed copies, then an event's parameters.
using Slot = std::uint32_t;

enum class Op : std::uint8_t {
  Constant,
  Read,  ///< of the slot `number`
  If,
  Implies,
  Or,   ///< any number of operands
  And,  ///< any number of operands
  Not,
  Equal,
  NotEqual,
  Less,
  LessOrEqual,
  Greater,
  GreaterOrEqual,
  Add,
  Subtract,
  Multiply,
  Divide,  ///< by a positive constant, rounding down
  Modulo,  ///< by a positive constant, never negative
  Negate,
};

inline bool is_comparison(Op op) {
  return op >= Op::Equal && op <= Op::GreaterOrEqual;
}
/// The comparison that holds exactly when `op` does not.
Op opposite(Op op);
/// The comparison that says the same with its sides swapped.
Op mirrored(Op op);

/// An expression or a predicate of the Object-Z part.
struct Term {
  Op op = Op::Constant;
  Sort sort = boolean_sort;
  Number number = 1;
  std::vector<Term> operands;
  bool operator==(const Term&) const = default;
};

Term constant(Number number, Sort sort = integer_sort);
Term truth(bool value);
Term reading(Slot slot, Sort sort);
Term compound(Op op, std::vector<Term> operands);
/// The And or Or of `operands`, flat and without constants or repeats.
Term junction(Op op, std::vector<Term> operands);
std::vector<Term> conjuncts_of(const Term& predicate);

/// In rising order.
std::vector<Slot> slots_of(const Term& term);

/// Gives `unset` if the value depends on a slot that is unset. Throws LimitReached on overflow.
Number evaluate(const Term& term, std::span<const Number> frame);

/// Division that rounds down, by a positive number.
inline Number floor_divide(Number dividend, Number divisor) {
  return dividend / divisor - static_cast<Number>(dividend % divisor < 0);
}

}  // namespace microtome::cspoz
