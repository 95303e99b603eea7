#pragma once

#include <cstdint>
#include <vector>

#include "logic/formula.hpp"

namespace microtome::logic {

/// The monitor of an sHML formula (Brodo, Bruni and Falaschi 2024, section 6).
///
/// The paper unfolds recursion under parallel monitors, which grows without bound. Here a state is the set
/// of boxes that wait for the next step, so memory is bounded by the formula.
class Monitor {
 public:
  /// What passing a box leads to.
  struct Outcome {
    /// Indices into boxes(), sorted.
    std::vector<std::uint32_t> waiting;
    bool violated = false;
    /// The atoms listed in each ff{...} reached.
    std::vector<AtomId> marks;
    /// Whether an ff without marks was reached.
    bool unmarked = false;
  };
  struct Box {
    Formula assertion;
    Outcome outcome;
  };
  using State = std::vector<std::uint32_t>;

  /// `formula` is closed and guarded, as parse_shml returns it.
  explicit Monitor(const Formula& formula);

  const std::vector<Box>& boxes() const { return boxes_; }
  /// The outcome before any step; a bare ff is violated at once.
  const Outcome& start() const { return start_; }

  /// Passes one step. Returns the boxes that led to a violation: none while the property stands.
  /// An empty state can never be violated.
  std::vector<std::uint32_t> advance(State& state, const Valuation& value_of) const;

 private:
  std::vector<Box> boxes_;
  Outcome start_;
};

}  // namespace microtome::logic
