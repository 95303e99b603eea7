// Minato and Morreale's irredundant sum of products, for any way of holding a Boolean function.
#pragma once

#include <array>

namespace microtome::engine {

/// Tells `algebra` of prime terms whose sum lies between `least` and `most`, and returns that sum.
///
/// The algebra has the usual operations on functions. `top` picks the variable to split on, and `branches` gives a
/// function with that variable off and on. `enter` and `leave` bracket the terms that have a literal, so that
/// `add_term` can keep those that are open.
template <class Algebra, class Function>
Function irredundant_cover(Algebra& algebra, const Function& least, const Function& most) {
  if (algebra.needs_no_term(least)) return least;
  if (algebra.is_true(most)) {
    algebra.add_term();
    return most;
  }
  const auto variable = algebra.top(least, most);
  const std::array<Function, 2> lower = algebra.branches(least, variable);
  const std::array<Function, 2> upper = algebra.branches(most, variable);
  std::array<Function, 2> covered;
  for (const bool on : {false, true}) {
    algebra.enter(variable, on);
    covered[on] = irredundant_cover(algebra, algebra.without(lower[on], upper[!on]), upper[on]);
    algebra.leave();
  }
  const Function left_over =
      algebra.either(algebra.without(lower[0], covered[0]), algebra.without(lower[1], covered[1]));
  const Function regardless = irredundant_cover(algebra, left_over, algebra.both(upper[0], upper[1]));
  return algebra.decide(variable, algebra.either(std::move(covered[0]), regardless),
                        algebra.either(std::move(covered[1]), regardless));
}

}  // namespace microtome::engine
