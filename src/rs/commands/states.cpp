#include "rs/check/states.hpp"

#include <array>

#include "boolean/commands/async.hpp"
#include "rs/commands/model_options.hpp"
#include "rs/commands/reports/state_picture.hpp"
#include "rs/formats/phrases.hpp"

namespace microtome::rs {
namespace {

constexpr command::Option states_engine{"--engine", "auto|explicit|dd", "How to count (default: each in turn)"};
constexpr command::Option states_colour{"--colour", "ASSERTION", "In the graph, fill the states where this holds"};

std::optional<logic::Formula> read_colouring(const command::Invocation& call, Model& model) {
  const auto text = option_source(call, states_colour);
  if (!text) return std::nullopt;
  logic::Formula assertion = read_assertion(model, *text);
  require_state_atoms(model, assertion, {*text, {0, text->text().size()}}, "a colour");
  return assertion;
}

command::Exit count_reaction_system(command::Invocation& call) {
  using Engine;
  const Engine wanted = std::array{Engine::Auto, Engine::Explicit, Engine::Dd}[call.choice(states_engine)];
  const bool draws = call.has(option::html) || call.has(option::dot) || call.has(option::svg);
  if (call.has(states_colour) && !draws) throw InputError("--colour needs a graph", "add --html, --dot or --svg");
  Model model = load_model(call);
  if (call.has(rs_option::async)) {
    for (const command::Option& other : {states_engine, states_colour}) call.exclude(rs_option::async, other);
    return boolean::count_asynchronously(call, model);
  }
  const auto colouring = read_colouring(call, model);
  call.flush_warnings();

  const StateCounts counts = count_reachable(model, wanted, call.budget());
  StatesResult result{counts.states, counts.transitions, counts.deadlocks, std::string(name_of(counts.engine))};
  if (!uncertain_parts(model).empty()) {
    result.remarks.emplace_back(
        "As in a run, uncertain reactions exist and uncertain entities are absent at first.");
  }
  if (draws) result.picture = state_picture(model, colouring, call.budget());
  call.emit(states_report(std::move(result)));
  return command::Exit::Done;
}

const command::Registration states_registration({
    .name = "states",
    .kind = command::ModelKind::ReactionSystem,
    .summary = "Count or draw the reachable states",
    .example = "examples/crossing.rxs",
    .options = with_model_options({states_engine, states_colour, rs_option::async, option::html, option::dot,
                                   option::svg}),
    .run = count_reaction_system,
});

}  // namespace
}  // namespace microtome::rs
