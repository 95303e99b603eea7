// Sets of lanes, and temporal logic on 512 runs at once.
#pragma once

#include "engine/circuit/lanes.hpp"
#include "logic/monitor.hpp"

namespace microtome::boolean {

using LaneSet = engine::Lanes::Block;

template <class Operation>
LaneSet combined_lanes(LaneSet left, const LaneSet& right, Operation&& operation) {
  for (std::size_t i = 0; i < left.words.size(); ++i) left.words[i] = operation(left.words[i], right.words[i]);
  return left;
}
inline LaneSet operator&(const LaneSet& left, const LaneSet& right) {
  return combined_lanes(left, right, std::bit_and());
}
inline LaneSet operator|(const LaneSet& left, const LaneSet& right) {
  return combined_lanes(left, right, std::bit_or());
}
inline LaneSet operator^(const LaneSet& left, const LaneSet& right) {
  return combined_lanes(left, right, std::bit_xor());
}
inline LaneSet operator~(const LaneSet& lanes) {
  return combined_lanes(lanes, lanes, [](Word word, Word /*same*/) { return ~word; });
}
inline LaneSet all_lanes_if(bool value) {
  LaneSet lanes;
  lanes.fill(value);
  return lanes;
}
inline bool has_no_lane(const LaneSet& lanes) {
  return std::ranges::all_of(lanes.words, [](Word word) { return word == 0; });
}

/// What some conditions came to on the first positions of the runs.
struct LaneTrace {
  /// By condition, and then by position.
  std::vector<std::vector<LaneSet>> conditions;
  std::size_t length = 0;
  /// The lanes in which the positions from `loop_start` on repeat for ever.
  LaneSet closed;
  std::size_t loop_start = 0;
};

/// Where an LTL formula without negation holds. In a lane that is not closed, all that lies beyond the trace is
/// taken to have the value `beyond`, so the answer is then a lower or an upper bound.
LaneSet lanes_satisfying(const logic::Formula& formula, const LaneTrace& trace, bool beyond);
/// Box i of the monitor asks for condition i.
LaneSet lanes_violating(const logic::Monitor& monitor, const LaneTrace& trace);

}  // namespace microtome::boolean
