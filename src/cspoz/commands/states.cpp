#include "cspoz/check/kripke.hpp"
#include "cspoz/commands/class_options.hpp"
#include "engine/explicit/search.hpp"
#include "output/state_graph.hpp"

namespace microtome::cspoz {
namespace {

struct StatesRequest {
  std::optional<std::string> name;
};

OptionTable states_options(StatesRequest& request) {
  return {class_option(request.name)};
}

GraphPicture class_picture(const Class& spec, Kripke& system, const Budget& budget) {
  const auto state_text = [&](engine::PackedState packed) {
    const State state = system.unpack(packed);
    return spec.control.points[state.point].text + (state.values.empty() ? "" : ": ") + values_text(spec, state);
  };
  const auto step_text = [&](engine::PackedState /*source*/, engine::StepLabel label) {
    return action_text(spec, system.action_of(label));
  };
  return picture_of(engine::explore(system, budget, most_drawn_states, most_drawn_transitions), state_text,
                    step_text);
}

Result count_class_states(const StatesRequest& request, Context& context) {
  const Class spec = load_class(request.name, {}, context);
  Kripke system(spec, context.budget(), Purpose::Count);
  const engine::StateCount count = engine::count_states(system, context.budget());
  const auto report = std::make_shared<StatesReport>();
  report->states = std::to_string(count.states);
  report->transitions = std::to_string(count.transitions);
  report->deadlocks = std::to_string(count.deadlocks);
  if (context.wants_graph()) report->picture = class_picture(spec, system, context.budget());
  return {report};
}

}  // namespace

Command states_command() {
  return {.name = "states",
          .kind = class_kind,
          .summary = "Count or draw the reachable states",
          .example = "examples/cspoz/elevator.cspoz",
          .offers = {"html", "dot", "svg"},
          .new_request = command::requests(states_options, count_class_states)};
}

}  // namespace microtome::cspoz
