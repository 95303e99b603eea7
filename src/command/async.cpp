#include "command/async.hpp"

#include "engine/mdd/state_space.hpp"
#include "output/async.hpp"
#include "output/state_graph.hpp"

namespace microtome::command {
namespace {

engine::AsyncResult check_if_defined(engine::AsyncChecker& checker, const engine::AsyncModel& model,
                                     const AsyncProperty& property) {
  engine::AsyncResult hopeful = checker.check(property.formula);
  if (!property.if_undefined_fails || hopeful.verdict != Verdict::Holds) return hopeful;
  engine::AsyncResult cautious = checker.check(*property.if_undefined_fails);
  if (cautious.verdict != Verdict::Fails) return cautious;
  const std::optional<engine::AsyncRun>& run = cautious.run ? cautious.run : hopeful.run;
  property.place.fail(
      fmt::format("this property divides by zero in a reachable state{}",
                  run && !run->loop_start ? ", such as " + model.state_text(run->states.back()) : ""),
      "guard the division, as in Y > 0 -> X/Y >= 1, or multiply it out");
}

}  // namespace

Option full_option(bool& full) {
  return {"full", &full, "", "Show every step of a long counterexample", {.shapes_text = true}};
}

Result count_async_states(engine::AsyncModel& model, Context& context) {
  const Budget& budget = context.budget();
  const auto report = std::make_shared<StatesReport>();
  report->engine = engine::Engine::Saturation;
  mdd::StateSpace space(model, budget, model.saturation_options(budget));
  report->states = space.count(space.reachable());
  const std::string stopped = space.count(space.disabling(space.reachable(), space.all_events()));
  if (model.is_boolean()) {
    report->remarks.push_back(counted_decimal(stopped, "fixed point") + " among them");
  } else {
    report->deadlocks = stopped;
  }
  if (context.wants_graph()) {
    engine::AsyncSystem system(model, most_drawn_states + 1);
    report->picture = picture_of(
        engine::explore(system, budget, most_drawn_states, most_drawn_transitions),
        [&](engine::PackedState state) { return model.state_text(engine::AsyncSystem::unpack(state)); },
        [&](engine::PackedState /*source*/, engine::StepLabel event) { return model.event_text(event); });
  }
  return {report};
}

engine::AsyncResult check_async_property(engine::AsyncChecker& checker, const engine::AsyncModel& model,
                                         const AsyncProperty& property) {
  engine::AsyncResult result = check_if_defined(checker, model, property);
  result.name = property.name;
  result.line = property.line;
  return result;
}

Result check_async_properties(std::shared_ptr<engine::AsyncModel> model,
                              const std::vector<AsyncProperty>& properties, bool full, Context& context) {
  const auto report = std::make_shared<AsyncCheckReport>();
  engine::AsyncChecker checker(*model, context.budget());
  for (const AsyncProperty& property : properties)
    report->results.push_back(check_async_property(checker, *model, property));
  report->model = std::move(model);
  report->unabridged = full;
  return result_of_checks(report);
}

}  // namespace microtome::command
