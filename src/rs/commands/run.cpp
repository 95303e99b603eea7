#include "rs/commands/reports/run.hpp"
#include "rs/commands/commands.hpp"
#include "rs/commands/model_options.hpp"
#include "rs/explain/backward.hpp"

namespace microtome::rs {
namespace {

struct RunRequest {
  RunChoices run;
  bool last = false;
  bool labels = false;
  bool whole = false;
  bool results = false;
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
  // The graph of a run that has used up its budget would be far too large to draw.
  if (report->run.limit.empty() && (context.wants(Form::Dot) || context.wants(Form::Svg)))
    report->causal_graph = causal_graph_of(model, report->run, context.budget());
  return {.report = report, .limit = report->run.limit};
}

}  // namespace

Command run_command() {
  return {.name = "run",
          .kind = model_kind,
          .summary = "Simulate a model",
          .example = "examples/lac-operon.rxs --context '{lactose}^3.0'",
          .offers = {"csv", "html", "dot", "svg"},
          .new_request = command::requests(run_options, run_model)};
}

}  // namespace microtome::rs
