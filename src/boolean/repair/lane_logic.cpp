#include "boolean/repair/lane_logic.hpp"

namespace microtome::boolean {
namespace {

using Positions = std::vector<LaneSet>;

Positions positions_satisfying(const logic::Formula& formula, const LaneTrace& trace, bool beyond) {
  using logic::Op;
  if (formula.op == Op::Atom) return trace.conditions[formula.atom];
  std::vector<Positions> operands;
  operands.reserve(formula.operands.size());
  for (const logic::Formula& operand : formula.operands)
    operands.push_back(positions_satisfying(operand, trace, beyond));
  const auto after_last = [&](const LaneSet& at_loop_start) {
    return (trace.closed & at_loop_start) | (~trace.closed & all_lanes_if(beyond));
  };

  Positions values(trace.length, all_lanes_if(formula.op == Op::And || formula.op == Op::True));
  if (formula.op == Op::Next) {
    std::copy(operands[0].begin() + 1, operands[0].end(), values.begin());
    values.back() = after_last(operands[0][trace.loop_start]);
  } else if (formula.op == Op::And || formula.op == Op::Or) {
    for (const Positions& operand : operands) {
      for (std::size_t i = 0; i < trace.length; ++i)
        values[i] = formula.op == Op::And ? values[i] & operand[i] : values[i] | operand[i];
    }
  } else if (!operands.empty()) {
    const bool arrives = formula.op == Op::Finally || formula.op == Op::Until;
    // One round gives the value at the start of the loop, and a second round the others.
    values[trace.loop_start] = all_lanes_if(!arrives);
    for (int round = 0; round < 2; ++round) {
      LaneSet later = after_last(values[trace.loop_start]);
      for (std::size_t i = trace.length; i-- > 0;) {
        const LaneSet left = operands.size() == 2 ? operands[0][i] : all_lanes_if(arrives);
        later = values[i] = arrives ? operands.back()[i] | (left & later) : operands.back()[i] & (left | later);
      }
    }
  }
  return values;
}

}  // namespace

LaneSet lanes_satisfying(const logic::Formula& formula, const LaneTrace& trace, bool beyond) {
  return positions_satisfying(formula, trace, beyond)[0];
}

LaneSet lanes_violating(const logic::Monitor& monitor, const LaneTrace& trace) {
  LaneSet violated;
  Positions waiting(monitor.boxes().size());
  const auto follow = [&](const logic::Monitor::Outcome& outcome, const LaneSet& lanes) {
    if (outcome.violated) violated = violated | lanes;
    for (const std::uint32_t box : outcome.waiting) waiting[box] = waiting[box] | lanes;
  };
  follow(monitor.start(), all_lanes_if(true));
  for (std::size_t i = 0; i < trace.length; ++i) {
    const Positions before = std::exchange(waiting, Positions(waiting.size()));
    for (std::size_t box = 0; box < before.size(); ++box)
      follow(monitor.boxes()[box].outcome, before[box] & trace.conditions[box][i]);
  }
  return violated;
}

}  // namespace microtome::boolean
