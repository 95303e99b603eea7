#include "rs/commands/reports/run.hpp"
#include "rs/commands/commands.hpp"
#include "rs/commands/model_options.hpp"
#include "rs/explain/backward.hpp"
#include "rs/formats/phrases.hpp"
#include "rs/model/levels.hpp"
#include "rs/model/names.hpp"
#include "support/sorted.hpp"
#include "support/text.hpp"

namespace microtome::rs {
namespace {

struct RunRequest {
  RunChoices run;
  bool last = false;
  bool labels = false;
  bool whole = false;
  bool results = false;
  std::vector<std::string> readouts;
  ModelOptions model;
};

OptionTable run_options(RunRequest& request) {
  return options_of(request.run) +
         OptionTable{
             {"last",
              &request.last,
              "",
              "Print only the final state, and keep no history",
              {.excludes = {"whole", "labels", "html", "dot", "svg"}}},
             {"labels", &request.labels, "",
              "Also print each step's reactants, inhibitors and products (R, I, P)"},
             {"whole", &request.whole, "",
              "With " OPTION("json") ", also give a reason for each entity at each step"},
             {"results",
              &request.results,
              "",
              "Print each result from step 1 on as one line, as brsim does",
              {.excludes = {"json", "csv", "html", "dot", "svg"}}},
             {"readouts",
              &request.readouts,
              "a,b",
              "Show only these in the text and the table",
              {.excludes = {"results"}, .narrows = true}},
         } +
         options_of(request.model);
}

/// The slice of everything that was ever present.
Explanation causal_graph_of(const Model& model, const Run& whole, const Budget& budget) {
  std::vector<Mark> marks = all_facts(model, whole.trace, 0, whole.steps, budget);
  std::erase_if(marks, [](const Mark& mark) { return !mark.fact.present; });
  return slice_back(model, whole.trace, marks, budget);
}

Result run_model(const RunRequest& request, Context& context) {
  if (request.last && context.wants_graph())
    throw InputError(OPTION("last") " keeps no history for a page or a graph");
  const auto report = std::make_shared<RunReport>();
  // Reasons and labels speak of reactions, and a run itself needs none.
  const bool needs_reactions = request.whole || request.labels || context.wants_graph();
  const Model& model = report->model =
      load_model(request.model, context, {.lowering = needs_reactions ? LargeRules::Refuse : LargeRules::Keep});
  warn_of_unused_seed(model, context);
  if (!context.wants(Form::Json))
    context.warn_unused("whole", "it adds to " OPTION("json") ", and 'why' explains an entity in text");
  if (context.main_form() == Form::Csv) context.warn_unused("labels", OPTION("csv") " prints no labels");
  if (request.results) context.warn_unused("labels", OPTION("results") " prints no labels");
  context.flush_warnings();

  report->run = run(model,
                    {.steps = request.run.steps_for(model),
                     .seed = request.run.seed,
                     .keeps_history = !request.last,
                     .ends_at_limit = true},
                    context.budget());
  report->style = {.last_only = request.last,
                   .labels = request.labels,
                   .whole = request.whole,
                   .result_lines = request.results,
                   .seed = request.run.seed};
  if (const auto text = command::option_list("readouts", request.readouts)) {
    for (const EntityId entity : read_entities(model, *text))
      std::ranges::copy(nodes_with(model, entity), std::back_inserter(report->style.readouts));
    sort_unique(report->style.readouts);
    if (context.main_form() == Form::Json)
      context.warn_unused("readouts", OPTION("json") " prints everything");
    else
      context.setting().lines.push_back("Results show only: " + join(shown_names(model, report->style.readouts)));
  }
  // The graph of a run that has used up its budget would be far too large to draw.
  if (report->run.limit.empty() && (context.wants(Form::Dot) || context.wants(Form::Svg)))
    report->causal_graph = causal_graph_of(model, report->run, context.budget());
  return {.report = report, .limit = report->run.limit};
}

}  // namespace

Command run_command() {
  return {.name = "run",
          .kind = model_kind,
          .chosen_by = "synchronous update, and without " OPTION("runs"),
          .summary = "Simulate a model",
          .example = "examples/lac-operon.rxs --context '{lactose}^3.0'",
          .offers = {"csv", "html", "dot", "svg"},
          .new_request = command::requests(run_options, run_model)};
}

}  // namespace microtome::rs
