#pragma once

#include <functional>
#include <optional>

#include "engine/explicit/search.hpp"
#include "logic/formula.hpp"

namespace microtome::engine {

/// The label of the step by which a state without successors repeats itself.
inline constexpr StepLabel stutter = UINT64_MAX;

/// The value of an atom on the step with `label` from `source`. The label may be `stutter`.
using StepValuation = std::function<bool(PackedState source, StepLabel label, logic::AtomId)>;

/// An infinite run: the last state of `path` is `path.states[loop_start]` again.
struct Lasso {
  Path path;
  std::size_t loop_start = 0;

  /// Whether the run cannot go on, so that its loop is one `stutter`.
  bool stops() const { return path.labels.back() == stutter; }
};

struct LtlOptions {
  /// Steps that the formula does not see. A loop of such steps alone is no run.
  std::function<bool(StepLabel)> is_silent;
  /// Beyond this many transitions the search settles for a counterexample among the states met so far.
  std::uint64_t patience = 1 << 20;
};

struct LtlResult {
  /// Nothing when the formula holds on every run.
  std::optional<Lasso> counterexample;
  /// Of the product with the formula's automaton.
  std::uint64_t states = 0;
  /// Whether the whole product was built, so that none of its accepting loops is nearer to the start.
  bool complete = true;
};

/// Decides an LTL formula over all runs. For fairness, check `assumptions -> formula`.
/// A counterexample has been confirmed by logic::holds_on_lasso.
LtlResult check_ltl(TransitionSystem& system, const logic::Formula& formula, const StepValuation& value_of,
                    const Budget& budget, const LtlOptions& options = {});

}  // namespace microtome::engine
