#include "csp/check/census.hpp"
#include "csp/commands/script_options.hpp"
#include "output/state_graph.hpp"
#include "support/text.hpp"

namespace microtome::csp {
namespace {

GraphPicture network_picture(Network& network) {
  const PackedNetwork packed(network);
  NetworkSystem system(packed);
  const Evaluator& evaluator = network.evaluator();
  const auto state_text = [&](engine::PackedState state) {
    const mdd::State locals = packed.unpack(state);
    std::vector<std::string> texts;
    for (ComponentId id = 0; id < locals.size(); ++id)
      texts.push_back(evaluator.text(network.component(id).state(locals[id])));
    return abbreviate(join(texts, " | "), 200);
  };
  const auto step_text = [&](engine::PackedState /*source*/, engine::StepLabel label) {
    const Rule& rule = network.rules()[label];
    return rule.event == rule.revealed ? evaluator.text(rule.event) : "(" + evaluator.text(rule.revealed) + ")";
  };
  return picture_of(engine::explore(system, evaluator.budget(), most_drawn_states, most_drawn_transitions),
                    state_text, step_text);
}

command::Exit count_process_states(command::Invocation& invocation, LoadedScript& loaded) {
  Semantics semantics(loaded.evaluator());
  Network network(semantics, loaded.process());
  const Census census = take_census(network, csp_engine(invocation));
  StatesResult result{census.states, census.transitions, census.deadlocks, std::string(name_of(census.engine))};
  if (invocation.has(option::html) || invocation.has(option::dot) || invocation.has(option::svg)) {
    result.picture = with_growth([&] { return network_picture(network); });
  }
  invocation.emit(states_report(std::move(result)));
  return command::Exit::Done;
}

const command::Registration states_csp({
    .name = "states",
    .kind = command::ModelKind::Csp,
    .summary = "Count or draw the reachable states",
    .example = "examples/csp/kanban.csp --process 'KANBAN(20)'",
    .options = {csp_option::process, csp_option::engine, option::html, option::dot, option::svg},
    .run = [](command::Invocation& invocation) { return run_on_script(invocation, count_process_states); },
});

}  // namespace
}  // namespace microtome::csp
