#include "boolean/commands/reports/phenotypes.hpp"
#include "boolean/commands/experiment_options.hpp"
#include "engine/items.hpp"
#include "rs/model/levels.hpp"
#include "rs/model/names.hpp"
#include "support/text.hpp"

namespace microtome::boolean {
namespace {

struct PhenotypesRequest {
  std::optional<std::string> conditions;
  std::uint64_t top = 100;
  ExperimentOptions experiment;
};

OptionTable phenotypes_options(PhenotypesRequest& request) {
  return OptionTable{
             {"conditions",
              &request.conditions,
              "FILE",
              "A table of conditions, in place of every combination of the open inputs",
              {.setting = "Conditions"}},
             {"top", &request.top, "N", "List at most N conditions as text", {.shapes_text = true}},
         } +
         options_of(request.experiment);
}

/// Each mutant under each condition, but for a mutant that changes a node which the condition changes too.
std::vector<Condition> combined(const std::vector<Condition>& conditions, const std::vector<rs::Changes>& mutants,
                                const Budget& budget) {
  constexpr std::uint64_t bytes_per_row = 500;
  budget.reserve(bytes_per_row * conditions.size() * mutants.size());
  std::vector<Condition> rows;
  for (const rs::Changes& mutant : mutants) {
    for (Condition row : conditions) {
      const auto is_taken = [&](rs::Change change) {
        return std::ranges::count(row.changes, change.entity, &rs::Change::entity) > 0;
      };
      if (std::ranges::any_of(mutant, is_taken)) continue;
      row.changes.insert(row.changes.end(), mutant.begin(), mutant.end());
      rows.push_back(std::move(row));
    }
  }
  return rows;
}

Result tabulate_phenotypes(const PhenotypesRequest& request, Context& context) {
  // With a table, "on" and "off" speak of the inputs that a row leaves open.
  NetworkOptions options = request.experiment.network;
  std::optional<rs::Inputs>& choice = options.model.inputs;
  const bool fills_rows = request.conditions && (choice == rs::Inputs::On || choice == rs::Inputs::Off);
  const bool others_are_on = choice == rs::Inputs::On;
  if (fills_rows) choice = rs::Inputs::Free;
  LoadedNetwork loaded = load_network(options, context, InitGives::StartOrInputs);
  Design design{.readouts = read_readouts(request.experiment.readouts, loaded)};
  if (design.readouts.empty())
    throw InputError("this network has only inputs", "name what to report with " OPTION("readouts"));
  add_sampling(request.experiment, loaded, design, context);
  std::vector<Condition> conditions = request.conditions
                                          ? read_conditions(context.read(*request.conditions), loaded.model,
                                                            loaded.network.keeps_its_value, context.warnings())
                                          : input_combinations(loaded.model, loaded.network, design.readouts);
  std::vector<Node> open = loaded.network.open_inputs();
  for (Condition& row : conditions) {
    for (const Node input : open) {
      if (fills_rows && std::ranges::count(row.inputs, input, &Fact::node) == 0)
        row.inputs.push_back({input, others_are_on});
    }
  }
  std::erase_if(open, [&](Node input) {
    return std::ranges::all_of(
        conditions, [&](const Condition& one) { return std::ranges::count(one.inputs, input, &Fact::node) > 0; });
  });
  if (!open.empty())
    context.setting().lines.push_back("A row that does not set them covers all values of " +
                                      prose_list(rs::shown_names(loaded.model, open), "and", 8) + ".");

  // The rows go through the values of the inputs anyway, so an input is no mutant unless it is named.
  const ExperimentOptions& experiment = request.experiment;
  std::vector<rs::Changes> mutants = mutants_of(experiment, loaded, context).sets;
  std::erase_if(mutants, [&](const rs::Changes& set) {
    return experiment.candidates.among.empty() && !experiment.list &&
           std::ranges::any_of(set, [&](rs::Change change) { return loaded.network.is_input(change.entity); });
  });
  context.flush_warnings();

  const auto report = std::make_shared<PhenotypesReport>();
  report->conditions = combined(conditions, mutants, context.budget());
  report->outcomes.resize(report->conditions.size());
  Experiments experiments(loaded.network, kinetics_of(loaded.model), design, context.budget());
  const engine::Completion done = engine::work_through(report->conditions.size(), [&](std::size_t row) {
    context.budget().check({"conditions", row, report->conditions.size()});
    report->outcomes[row] = experiments.outcome_of(held_in(loaded.model, report->conditions[row]));
  });
  if (done.leading() == 0) throw LimitReached(done.limit);
  report->untried = report->conditions.size() - done.leading();
  report->conditions.resize(done.leading());
  report->readouts = design.readouts;
  if (design.wants_probabilities) report->runs = design.sampling.runs;
  report->has_mutants = mutants.size() > 1;
  report->top = request.top;
  report->model = loaded.model;
  return {.report = report, .limit = done.limit};
}

}  // namespace

Command phenotypes_command() {
  return {.name = "phenotypes",
          .kind = rs::model_kind,
          .summary = "Tabulate what a network comes to, by inputs and mutants",
          .example = "examples/cell-fate.bnd --readouts Apoptosis,Necrosis,Survival",
          .offers = {"csv", "html"},
          .new_request = command::requests(phenotypes_options, tabulate_phenotypes)};
}

}  // namespace microtome::boolean
