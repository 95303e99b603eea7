#pragma once

#include <functional>
#include <vector>

#include "logic/formula.hpp"

namespace microtome::logic {

using PositionValuation = std::function<bool(std::size_t position, AtomId)>;

/// The textbook meaning of LTL, at each position of the run that takes the steps 0 to `length` - 1 and then
/// repeats those from `loop_start` on for ever.
std::vector<bool> values_on_lasso(const Formula& formula, std::size_t length, std::size_t loop_start,
                                  const PositionValuation& value_of);

inline bool holds_on_lasso(const Formula& formula, std::size_t length, std::size_t loop_start,
                           const PositionValuation& value_of) {
  return values_on_lasso(formula, length, loop_start, value_of)[0];
}

}  // namespace microtome::logic
