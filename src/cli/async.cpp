#include "cli/async.hpp"

#include "report/async.hpp"
#include "report/state_graph.hpp"
#include "support/deep_stack.hpp"

namespace microtome::cli {

Exit count_async_states(Invocation& invocation, analysis::AsyncModel& model) {
  report::StatesResult result{.engine = "saturation"};
  with_deep_stack([&] {
    mdd::StateSpace space(model, invocation.budget(), model.saturation_options(invocation.budget()));
    result.states = space.count(space.reachable());
    const std::string stopped = space.count(space.disabling(space.reachable(), space.all_events()));
    if (model.is_boolean()) {
      result.remarks.push_back(report::counted_decimal(stopped, "fixed point") + " among them");
    } else {
      result.deadlocks = stopped;
    }
  });
  if (invocation.has(option::html) || invocation.has(option::dot) || invocation.has(option::svg)) {
    analysis::AsyncSystem system(model, report::most_drawn_states + 1);
    result.picture = report::picture_of(
        engine::explore(system, invocation.budget(), report::most_drawn_states, report::most_drawn_transitions),
        [&](engine::PackedState state) { return model.state_text(analysis::AsyncSystem::unpack(state)); },
        [&](engine::PackedState /*source*/, engine::StepLabel event) { return model.event_text(event); });
  }
  invocation.emit(report::states_report(std::move(result)));
  return Exit::Done;
}

Exit check_async_properties(Invocation& invocation, analysis::AsyncModel& model,
                            const std::vector<AsyncProperty>& properties) {
  std::vector<analysis::AsyncVerdict> verdicts;
  with_deep_stack([&] {
    analysis::AsyncChecker checker(model, invocation.budget());
    for (const AsyncProperty& property : properties) {
      verdicts.push_back(checker.check(property.formula));
      verdicts.back().name = property.name;
      verdicts.back().line = property.line;
    }
  });
  const auto any = [&](std::optional<bool> holds) {
    return std::ranges::count(verdicts, holds, &analysis::AsyncVerdict::holds) > 0;
  };
  const Exit exit = any(false) ? Exit::Violated : any(std::nullopt) ? Exit::Undecided : Exit::Done;
  invocation.emit(report::async_verdicts_report(model, std::move(verdicts), invocation.has(async_option::full)));
  return exit;
}

}  // namespace microtome::cli
