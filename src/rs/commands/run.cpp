#include "rs/commands/reports/run.hpp"

#include "rs/commands/model_options.hpp"

namespace microtome::rs {
namespace {

constexpr command::Option last_only{"--last", "", "Print only the final state, and keep no history"};
constexpr command::Option result_lines{"--results", "",
                                       "Print each result from step 1 on as one line, as brsim does"};
constexpr command::Option with_labels{"--labels", "",
                                      "Also print each step's reactants, inhibitors and products (R, I, P)"};
constexpr command::Option with_reasons{"--whole", "",
                                       "With --json, also give a reason for each entity at each step"};

command::Exit run_reaction_system(command::Invocation& call) {
  for (const command::Option& other : {option::json, option::csv, option::html, option::dot, option::svg}) {
    call.exclude(result_lines, other);
  }
  for (const command::Option& other : {with_reasons, with_labels, option::html, option::dot, option::svg}) {
    call.exclude(last_only, other);
  }
  const Model model = load_model(call);
  const Step steps = steps_to_run(call, model);
  warn_of_unused_seed(call, model);
  if (!call.has(option::json))
    call.warn_unused(with_reasons, "it adds to --json, and 'why' explains an entity in text");
  for (const command::Option& form : {option::csv, result_lines}) {
    if (call.has(form)) call.warn_unused(with_labels, fmt::format("{} prints no labels", form.flag));
  }
  call.flush_warnings();
  const Run run =
      rs::run(model, {.steps = steps, .seed = call.seed(), .keeps_history = !call.has(last_only)}, call.budget());

  const RunStyle style{.last_only = call.has(last_only),
                       .labels = call.has(with_labels),
                       .whole = call.has(with_reasons),
                       .seed = call.seed()};
  if (call.has(result_lines)) {
    call.write_output([&](std::ostream& out) { write_result_lines(out, model, run, style, call.budget()); });
  } else {
    call.emit(run_report(model, run, style, call.budget()));
  }
  return command::Exit::Done;
}

const command::Registration run_registration({
    .name = "run",
    .kind = command::ModelKind::ReactionSystem,
    .summary = "Simulate a model",
    .example = "examples/lac-operon.rxs --context '{lactose}^3.0'",
    .options = with_model_options({rs_option::steps, option::seed, last_only, with_labels, with_reasons,
                                   result_lines, option::csv, option::html, option::dot, option::svg}),
    .run = run_reaction_system,
});

}  // namespace
}  // namespace microtome::rs
