// What a search looks for in a circuit, and the observers that turn properties into that.
#pragma once

#include <span>
#include <vector>

#include "engine/circuit/circuit.hpp"
#include "logic/monitor.hpp"

namespace microtome::engine {

/// Either a step on which `reached` is on, or an endless run on which each of `recurring` is on again and again.
struct Goal {
  Signal reached = low;
  std::vector<Signal> recurring;
  /// Latches that a loop has to bring back too, although `recurring` may not depend on them.
  std::vector<Signal> returning;

  bool is_endless() const { return !recurring.empty(); }
  std::vector<Signal> signals() const;
};

/// The runs that satisfy an LTL formula without negation, whose atom i is `conditions[i]`. The observer has a
/// latch for each temporal operator (Claessen, Eén and Sterin 2013). Without G and R the goal is a finite run.
Goal satisfying_runs(Circuit& circuit, const logic::Formula& formula, std::span<const Signal> conditions);

/// The steps that violate a monitor, whose box i is passed when `conditions[i]` is on.
Goal violating_steps(Circuit& circuit, const logic::Monitor& monitor, std::span<const Signal> conditions);

/// A signal that is on when a step closes a loop that meets an endless goal (Biere, Artho and Schuppan 2002).
struct LoopDetector {
  Signal closes;
  /// On from the loop's first step.
  Signal inside;
};
LoopDetector detect_loops(Circuit& circuit, const Goal& goal);

/// A signal that is on when an endless goal's signals have all come round more than `rounds` times. If it never
/// is, no run meets the goal (Claessen and Sörensson 2012).
Signal exceeds_rounds(Circuit& circuit, const Goal& goal, std::size_t rounds);

}  // namespace microtome::engine
