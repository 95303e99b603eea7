// Observations that speak of runs: those at a given step, and those under a context that keeps changing. Each
// function takes the model as the experiment has it, with reactions.
#pragma once

#include "boolean/model/cases.hpp"
#include "rs/check/check.hpp"

namespace microtome::boolean {

/// Whether the model leaves nothing to a choice.
bool has_one_run(const rs::Model& model);

/// The LTL formula that says that a run agrees with the row. Its atoms are added to the model.
logic::Formula formula_of(const Case& row, rs::Model& model);
/// The same for what one step is to show of the steady observations.
logic::Formula assertion_of(std::span<const Observation> observed, rs::Model& model);

/// Whether every run agrees, or with `some` any. Throws InputError if the only run ends before the row's steps.
bool runs_agree(rs::Model model, const Case& row, bool some, const Budget& budget);

struct RunAgainst {
  rs::Trace trace;
  /// Nothing if the run disagrees by what it never does.
  std::optional<rs::Explanation> why;
  /// If the checker found the run.
  std::optional<rs::Witness> witness;
};

/// A run that disagrees with the row, which must have one.
RunAgainst run_against(rs::Model& model, const Case& row, const Budget& budget);

/// Checks a property of synchronous runs. Throws LimitReached if a limit leaves it undecided.
rs::CheckResult decided(const rs::Model& model, const logic::Formula& property, bool explains,
                        const Budget& budget);

}  // namespace microtome::boolean
