// Finding the run, and the step of it, that a question is about.
#pragma once

#include "rs/explain/fact.hpp"
#include "rs/sim/run.hpp"

namespace microtome::rs {

/// A run, with the facts in it that are to be explained.
struct MarkedRun {
  Trace trace;
  std::vector<Mark> marks;
  Step at = 0;
  bool made_choices = false;
  /// Whether nothing but the default number of steps chose `at`, and the run could have gone on.
  bool is_at_default_bound = false;
};

/// Where to look for some facts.
struct Occasion {
  /// The step at which they are to hold. Without one, this is the first at which they do, or the last of the run
  /// if all of them are absences.
  std::optional<Step> at;
  /// The most steps that the run may take, if the user has said so.
  std::optional<Step> steps;
  std::uint64_t seed = 1;
};

/// How far to look for something in a run that neither stops nor repeats itself.
inline constexpr Step endless_search = 1'000'000;
/// How far such a run goes when nothing is looked for.
inline constexpr Step endless_run = 100;

/// Throws InputError, with advice, if the facts do not hold there.
MarkedRun run_to_facts(const Model& model, const std::vector<Fact>& facts, Occasion occasion,
                       const Budget& budget);

/// The facts as marks on a step of the trace. Throws InputError, saying when it does hold, for one that does not.
std::vector<Mark> marks_at(const Model& model, const Trace& trace, Step step, const std::vector<Fact>& facts);

}  // namespace microtome::rs
