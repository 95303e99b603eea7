#include "rs/check/monitoring.hpp"

#include "rs/check/check.hpp"

namespace microtome::rs {
namespace {

Watch watch_all_runs(Model model, const logic::Formula& property, Step most_steps, const Budget& budget) {
  // As in any run, uncertain reactions exist and uncertain entities are absent.
  for (Reaction& reaction : model.reactions) reaction.uncertain = false;
  model.uncertain_initial.clear();
  const CheckOptions options{.most_steps = most_steps == UINT64_MAX ? std::nullopt : std::optional(most_steps),
                             .explains = false};
  CheckResult result = check(model, {.formula = property}, options, budget);
  if (result.run && result.run->trace.length() <= most_steps) {
    return {.verdict = Verdict::Fails, .trace = std::move(result.run->trace), .searched = true};
  }
  if (result.verdict == Verdict::Unknown && result.established.steps.value_or(0) < most_steps)
    throw LimitReached(result.limit);
  return {.verdict = result.verdict == Verdict::Holds ? Verdict::Holds : Verdict::Unknown,
          .trace = Trace(initial_state(model).result),
          .searched = true};
}

}  // namespace

Watch watch(const Model& model, const logic::Formula& property, Step most_steps, const Budget& budget) {
  const logic::Monitor monitor(property);
  Watch outcome = model.contexts.has_choices() && !monitor.start().violated && !monitor.boxes().empty()
                      ? watch_all_runs(model, property, most_steps, budget)
                      : watch_only_run(model, monitor, most_steps, budget);
  if (outcome.verdict == Verdict::Fails) {
    outcome.violation = first_violation(model, outcome.trace, monitor, budget);
    ensure(outcome.violation.has_value(), "the run that was found violates the monitor");
  }
  return outcome;
}

}  // namespace microtome::rs
