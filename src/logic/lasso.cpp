#include "logic/lasso.hpp"

#include <algorithm>

#include "support/error.hpp"

namespace microtome::logic {

std::vector<bool> values_on_lasso(const Formula& formula, std::size_t length, std::size_t loop_start,
                                  const PositionValuation& value_of) {
  ensure(loop_start < length, "a lasso has a loop");
  std::vector<std::vector<bool>> parts;
  parts.reserve(formula.operands.size());
  for (const Formula& operand : formula.operands) {
    parts.push_back(values_on_lasso(operand, length, loop_start, value_of));
  }
  // G and R are greatest fixed points, F and U least ones. Two backward sweeps reach either.
  std::vector<bool> values(length, formula.op == Op::Globally || formula.op == Op::Release);
  const auto value_at = [&](std::size_t now) -> bool {
    const std::size_t next = now + 1 < length ? now + 1 : loop_start;
    const auto holds = [&](const std::vector<bool>& part) { return part[now]; };
    switch (formula.op) {
      case Op::True: return true;
      case Op::False: return false;
      case Op::Atom: return value_of(now, formula.atom);
      case Op::Not: return !parts[0][now];
      case Op::And: return std::ranges::all_of(parts, holds);
      case Op::Or: return std::ranges::any_of(parts, holds);
      case Op::Implies: return !parts[0][now] || parts[1][now];
      case Op::Next: return parts[0][next];
      case Op::Finally: return parts[0][now] || values[next];
      case Op::Globally: return parts[0][now] && values[next];
      case Op::Until: return parts[1][now] || (parts[0][now] && values[next]);
      case Op::Release: return parts[1][now] && (parts[0][now] || values[next]);
      default: throw InternalError("only LTL has a value on a lasso");
    }
  };
  const bool is_fixed_point = formula.op >= Op::Finally && formula.op <= Op::Release;
  for (int sweep = 0; sweep < (is_fixed_point ? 2 : 1); ++sweep) {
    for (std::size_t now = length; now-- > 0;) values[now] = value_at(now);
  }
  return values;
}

}  // namespace microtome::logic
