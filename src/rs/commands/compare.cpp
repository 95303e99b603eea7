#include "rs/commands/model_options.hpp"
#include "rs/commands/reports/comparison.hpp"
#include "rs/explain/backward.hpp"
#include "rs/formats/phrases.hpp"
#include "rs/formats/readers.hpp"
#include "rs/model/names.hpp"
#include "rs/model/step_view.hpp"
#include "rs/sim/run.hpp"
#include "support/sorted.hpp"
#include "support/text.hpp"

namespace microtome::rs {
namespace {

constexpr command::Option other_context{"--other-context", "FILE-OR-EXPRESSION", "The contexts of the second run"};
constexpr command::Option on_entities{"--on", "a,b", "Compare only these entities", true};
constexpr command::Option bisimulation{
    "--bisimulation", "[ASSERTION]",
    "Compare all runs, as far as an assertion on their steps shows (default: all that is available)"};

/// Gives each model the other's names, so that a formula or an option means the same in both.
void share_names(std::array<Model, 2>& models) {
  for (std::size_t side = 0; side < 2; ++side) {
    for (const std::string& name : models[1 - side].entities.names()) models[side].entity(name);
  }
}

command::Exit compare_all_runs(command::Invocation& call, std::array<Model, 2>& models,
                               const std::array<std::string, 2>& titles) {
  for (const command::Option& other : {rs_option::steps, on_entities, option::seed})
    call.exclude(bisimulation, other);
  const Source text("--bisimulation", call.text(bisimulation).value_or(""));
  std::vector<logic::Formula> assertions;
  for (Model& model : models) {
    if (!text.text().empty()) assertions.push_back(read_assertion(model, text));
  }
  const auto observe = [&](std::size_t side, const Pool& result, const Pool& context) {
    if (assertions.empty()) return "{" + join(json_amounts(models[side], united(result, context).amounts())) + "}";
    const bool is_name = models[side].entities.find(text.text()).has_value();
    const std::string shown = is_name ? std::string(text.text()) : fmt::format("({})", text.text());
    return StepView(models[side], result, context).holds(assertions[side]) ? shown : "!" + shown;
  };
  const ModelPair pair{models.data(), &models[1]};
  const Bisimilarity outcome = compare_behaviour(pair, observe, call.budget());
  const std::string observed = assertions.empty() ? "the available entities" : fmt::format("'{}'", text.text());
  call.emit(bisimilarity_report(pair, titles, outcome, observed, call.budget()));
  return outcome.formula ? command::Exit::Violated : command::Exit::Done;
}

/// Whether the runs differ only by holding entities that nothing reads, so that they can never part later.
bool is_unread_treatment(const command::Invocation& call, const Model& treated) {
  const auto is_held = [&](const Term& term) { return treated.is_held(term.entity); };
  return call.operands.empty() && !call.has(other_context) && treated.contexts.guards.empty() &&
         std::ranges::none_of(treated.reactions, [&](const Reaction& reaction) {
           return std::ranges::any_of(reaction.reactants, is_held) ||
                  std::ranges::any_of(reaction.inhibitors, is_held);
         });
}

command::Exit compare_two_runs(command::Invocation& call, const std::array<Model, 2>& models,
                               const std::array<std::string, 2>& titles) {
  std::vector<std::string> names(models[0].entities.names().begin(), models[0].entities.names().end());
  if (const auto text = option_source(call, on_entities)) {
    names = texts_of(read_entities(models[0], *text), [&](EntityId entity) { return models[0].entities[entity]; });
  }
  bool made_choices = false;
  bool could_go_on = false;
  const auto run_of = [&](std::size_t side) {
    const RunOptions options{.steps = steps_to_run(call, models[side]), .seed = call.seed()};
    Run run = rs::run(models[side], options, call.budget());
    made_choices = made_choices || run.made_choices;
    could_go_on = could_go_on || run.ending == Ending::Bound;
    return ComparedRun{titles[side], models[side], std::move(run.trace)};
  };
  std::array runs{run_of(0), run_of(1)};
  auto found = divergences({models.data(), &models[1]}, {&runs[0].trace, &runs[1].trace}, names, call.budget());
  // That a knocked-out entity is absent is the treatment itself, and counts as a difference only if --on asks.
  const auto is_treatment = [&](const Divergence& one) {
    return call.operands.empty() && models[1].is_held(models[1].entities.find(one.name).value_or(0));
  };
  std::vector<std::string> treated;
  for (const Divergence& one : found) {
    if (is_treatment(one)) treated.push_back(one.name);
  }
  const bool asks_for_treated = call.has(on_entities) && treated.size() == found.size();
  if (!asks_for_treated) std::erase_if(found, is_treatment);
  for (std::size_t side = 0; side < 2 && !found.empty(); ++side) {
    std::vector<Mark> marks;
    for (const Divergence& one : found) {
      if (one.first != found[0].first) break;
      const Level between = std::min(one.levels[0], one.levels[1]) + 1;
      marks.push_back(
          {one.first, {models[side].entities.find(one.name).value_or(0), between, one.levels[side] >= between}});
    }
    runs[side].why = explain(models[side], runs[side].trace, marks, call.budget());
  }
  if (!models[1].contexts.has_choices()) warn_of_unused_seed(call, models[0]);
  if (made_choices) {
    call.warn(fmt::format("each run made its context's choices at random, with --seed {}, so this may be chance",
                          call.seed()),
              "--bisimulation compares all runs");
  } else if (could_go_on && found.empty() && !call.has(rs_option::steps) &&
             !is_unread_treatment(call, models[1])) {
    call.warn("the runs could go on, and differ later",
              "raise --steps, or let --bisimulation compare them to the end");
  }
  call.emit(divergence_report(runs, found, treated, call.budget()));
  return found.empty() ? command::Exit::Done : command::Exit::Violated;
}

command::Exit compare_models(command::Invocation& call) {
  if (call.operands.size() > 1) throw InputError(fmt::format("unexpected argument '{}'", call.operands[1]));
  std::array<Model, 2> models{load_model(call)};
  std::array<std::string, 2> titles{"untreated", "treated"};
  if (call.operands.empty()) {
    if (!call.has(rs_option::knockout) && !call.has(rs_option::force) && !call.has(other_context)) {
      throw InputError(
          "say what to compare it with",
          "name a second model right after the first, or give --knockout, --force or --other-context");
    }
    models[1] =
        call.has(other_context) ? load_model(call, call.source(), call.format(), other_context) : models[0];
    models[0].knocked_out.clear();
    models[0].forced.clear();
  } else {
    const Source second = call.read(call.operands[0]);
    models[1] = load_model(call, second, call.has(option::format) ? call.format() : command::detect_format(second),
                           call.has(other_context) ? other_context : rs_option::context);
    titles = {call.file, call.operands[0]};
  }
  share_names(models);
  call.flush_warnings();
  return call.has(bisimulation) ? compare_all_runs(call, models, titles) : compare_two_runs(call, models, titles);
}

const command::Registration compare_registration({
    .name = "compare",
    .kind = command::ModelKind::ReactionSystem,
    .summary = "Find where two runs or two models part, and why",
    .example = "examples/apoptosis.rxs --knockout ATM",
    .operands = "OTHER",
    .options = with_model_options({other_context, on_entities, bisimulation, rs_option::steps, option::seed,
                                   option::html}),
    .run = compare_models,
});

}  // namespace
}  // namespace microtome::rs
