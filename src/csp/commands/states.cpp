#include "csp/commands/script_options.hpp"
#include "csp/check/census.hpp"
#include "output/state_graph.hpp"
#include "support/text.hpp"

namespace microtome::cli {
namespace {

report::GraphPicture network_picture(csp::Network& network) {
  const csp::PackedNetwork packed(network);
  csp::NetworkSystem system(packed);
  const csp::Evaluator& evaluator = network.evaluator();
  const auto state_text = [&](engine::PackedState state) {
    const mdd::State locals = packed.unpack(state);
    std::vector<std::string> texts;
    for (csp::ComponentId id = 0; id < locals.size(); ++id)
      texts.push_back(evaluator.text(network.component(id).state(locals[id])));
    return abbreviate(join(texts, " | "), 200);
  };
  const auto step_text = [&](engine::PackedState /*source*/, engine::StepLabel label) {
    const csp::Rule& rule = network.rules()[label];
    return rule.event == rule.revealed ? evaluator.text(rule.event) : "(" + evaluator.text(rule.revealed) + ")";
  };
  return report::picture_of(
      engine::explore(system, evaluator.budget(), report::most_drawn_states, report::most_drawn_transitions),
      state_text, step_text);
}

Exit count_process_states(Invocation& invocation, LoadedScript& loaded) {
  csp::Semantics semantics(loaded.evaluator());
  csp::Network network(semantics, loaded.process());
  const csp::Census census = csp::take_census(network, csp_engine(invocation));
  report::StatesResult result{census.states, census.transitions, census.deadlocks,
                              std::string(csp::name_of(census.engine))};
  if (invocation.has(option::html) || invocation.has(option::dot) || invocation.has(option::svg)) {
    result.picture = csp::with_growth([&] { return network_picture(network); });
  }
  invocation.emit(report::states_report(std::move(result)));
  return Exit::Done;
}

const Registration states_csp({
    .name = "states",
    .kind = formats::ModelKind::Csp,
    .summary = "Count or draw the reachable states",
    .example = "examples/csp/kanban.csp --process 'KANBAN(20)'",
    .options = {csp_option::process, csp_option::engine, option::html, option::dot, option::svg},
    .run = [](Invocation& invocation) { return run_on_script(invocation, count_process_states); },
});

}  // namespace
}  // namespace microtome::cli
