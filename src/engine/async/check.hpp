#pragma once

#include <memory>

#include "engine/async/model.hpp"
#include "engine/property_result.hpp"
#include "support/source.hpp"

namespace microtome::engine {

/// The CTL formula that a property is decided as. CTL stands for itself. `G p` and `never p` are invariants. `F
/// p`, `GF p` and `FG p` are about runs on which what stays possible eventually happens, as it does with
/// probability 1 in a finite stochastic network: `FG p` is `AG EF AG p`, "every run can still reach, and then
/// keeps, p". Fails at `place` for any other LTL.
logic::Formula branching_form(const logic::Formula& property, const Place& place);

/// A run that has been replayed on the textbook semantics: `events[i]` leads from `states[i]` to `states[i + 1]`.
struct AsyncRun {
  std::vector<Amounts> states;
  std::vector<mdd::EventId> events;
  /// The steps from here on repeat for ever. It is the number of steps if the run stops.
  std::optional<std::size_t> loop_start;
};

struct AsyncResult : PropertyResult {
  /// The CTL formula that was decided.
  std::string decided_as;

  std::optional<AsyncRun> run;
  /// What is so at the end of the run.
  std::string conclusion;
};

/// Decides properties over all runs from every initial state, by saturation.
class AsyncChecker {
 public:
  AsyncChecker(AsyncModel& model, const Budget& budget) : model_(model), budget_(budget) {}

  /// `formula` is a result of branching_form.
  AsyncResult check(const logic::Formula& formula);

 private:
  Turn seek_nearby_violation(const logic::Formula& formula, AsyncResult& result);
  Turn label(const logic::Formula& formula, AsyncResult& result);
  std::string text(const logic::Formula& formula) const;
  std::string ending_text(const logic::Formula& formula, bool holds) const;

  AsyncModel& model_;
  const Budget& budget_;
  /// Kept from one property to the next.
  std::unique_ptr<mdd::StateSpace> space_;
};

}  // namespace microtome::engine
