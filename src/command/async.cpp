#include "command/async.hpp"

#include "output/async.hpp"
#include "output/state_graph.hpp"
#include "support/deep_stack.hpp"

namespace microtome::command {
namespace {

engine::AsyncVerdict check_if_defined(engine::AsyncChecker& checker, const engine::AsyncModel& model,
                                      const AsyncProperty& property) {
  engine::AsyncVerdict hopeful = checker.check(property.formula);
  if (!property.if_undefined_fails || hopeful.holds != true) return hopeful;
  engine::AsyncVerdict cautious = checker.check(*property.if_undefined_fails);
  if (cautious.holds != false) return cautious;
  const std::optional<engine::AsyncRun>& run = cautious.run ? cautious.run : hopeful.run;
  property.place.fail(
      fmt::format("this property divides by zero in a reachable state{}",
                  run && !run->loop_start ? ", such as " + model.state_text(run->states.back()) : ""),
      "guard the division, as in Y > 0 -> X/Y >= 1, or multiply it out");
}

}  // namespace

Exit count_async_states(Invocation& invocation, engine::AsyncModel& model) {
  StatesResult result{.engine = "saturation"};
  with_deep_stack([&] {
    mdd::StateSpace space(model, invocation.budget(), model.saturation_options(invocation.budget()));
    result.states = space.count(space.reachable());
    const std::string stopped = space.count(space.disabling(space.reachable(), space.all_events()));
    if (model.is_boolean()) {
      result.remarks.push_back(counted_decimal(stopped, "fixed point") + " among them");
    } else {
      result.deadlocks = stopped;
    }
  });
  if (invocation.has(option::html) || invocation.has(option::dot) || invocation.has(option::svg)) {
    engine::AsyncSystem system(model, most_drawn_states + 1);
    result.picture = picture_of(
        engine::explore(system, invocation.budget(), most_drawn_states, most_drawn_transitions),
        [&](engine::PackedState state) { return model.state_text(engine::AsyncSystem::unpack(state)); },
        [&](engine::PackedState /*source*/, engine::StepLabel event) { return model.event_text(event); });
  }
  invocation.emit(states_report(std::move(result)));
  return Exit::Done;
}

Exit check_async_properties(Invocation& invocation, engine::AsyncModel& model,
                            const std::vector<AsyncProperty>& properties) {
  std::vector<engine::AsyncVerdict> verdicts;
  with_deep_stack([&] {
    engine::AsyncChecker checker(model, invocation.budget());
    for (const AsyncProperty& property : properties) {
      verdicts.push_back(check_if_defined(checker, model, property));
      verdicts.back().name = property.name;
      verdicts.back().line = property.line;
    }
  });
  const auto any = [&](std::optional<bool> holds) {
    return std::ranges::count(verdicts, holds, &engine::AsyncVerdict::holds) > 0;
  };
  const Exit exit = any(false) ? Exit::Violated : any(std::nullopt) ? Exit::Undecided : Exit::Done;
  invocation.warn_unless_text(async_option::full);
  invocation.emit(async_verdicts_report(model, std::move(verdicts), invocation.has(async_option::full)));
  return exit;
}

}  // namespace microtome::command
