// Monitored runs, and the facts that a violation marks.
#pragma once

#include "logic/monitor.hpp"
#include "logic/verdict.hpp"
#include "rs/explain/fact.hpp"
#include "rs/sim/run.hpp"

namespace microtome::rs {

struct Violation {
  /// The step on which the monitor said no. A bare ff is violated at step 0 without taking it.
  Step step = 0;
  std::vector<Mark> marks;
};

struct Watch {
  /// Unknown if the monitor was not violated within the bound on steps.
  Verdict verdict = Verdict::Holds;
  /// The violating run. Without one it is the only run, or empty when the context has choices.
  Trace trace;
  std::optional<Violation> violation;
  /// Whether the context has choices, all of which were searched.
  bool searched = false;
  /// Whether the only run repeats itself for ever.
  bool repeats = false;
  /// Whether the run's last state, which has no step, would violate the monitor under an empty context.
  bool last_state_would_violate = false;
};

/// Runs a model whose context has no choices under a monitor. The caller finds the violation on the trace.
Watch watch_only_run(const Model& model, const logic::Monitor& monitor, Step most_steps, const Budget& budget);

/// The first violation on a given run.
std::optional<Violation> first_violation(const Model& model, const Trace& trace, const logic::Monitor& monitor,
                                         const Budget& budget);

/// The facts that give an assertion its value on a step of the trace.
std::vector<Mark> deciding_marks(const Model& model, const Trace& trace, Step step,
                                 const logic::Formula& assertion);

}  // namespace microtome::rs
