#include "rs/commands/commands.hpp"
#include "rs/commands/explaining.hpp"
#include "rs/commands/reports/comparison.hpp"
#include "rs/explain/backward.hpp"
#include "rs/formats/phrases.hpp"
#include "rs/formats/readers.hpp"
#include "rs/model/names.hpp"
#include "rs/model/step_view.hpp"
#include "support/text.hpp"

namespace microtome::rs {
namespace {

struct CompareRequest {
  std::vector<std::string> other;
  std::optional<std::string> other_context;
  std::vector<std::string> on;
  std::optional<std::string> bisimulation;
  RunChoices run;
  ModelOptions model;

  /// Whether one model is compared with itself under a treatment.
  bool is_treatment() const { return other.empty(); }
};

OptionTable compare_options(CompareRequest& request) {
  return command::also_named("readouts", {"on",
                                          &request.on,
                                          "a,b",
                                          "Compare only these entities",
                                          {.setting = "Compared on", .narrows = true}}) +
         OptionTable{
             {"other", &request.other, "OTHER", "A second model", {.is_operand = true}},
             {"other-context",
              &request.other_context,
              "FILE-OR-EXPRESSION",
              "The contexts of the second run",
              {.setting = "Context of the second run"}},
             {"bisimulation",
              &request.bisimulation,
              "[ASSERTION]",
              "Compare all runs, as far as an assertion on their steps shows (default: all that is available)",
              {.excludes = {"steps", "on", "seed"}}},
         } +
         options_of(request.run) + options_of(request.model);
}

/// The model with its own changes, and then the options.
Model load_side(const command::ModelFile& file, ModelOptions options, std::string_view context_id,
                Context& context) {
  for (const auto& [id, values] : {std::pair("knockout", &options.knockout), std::pair("force", &options.force),
                                   std::pair("rule", &options.rule)}) {
    if (const auto own = file.changes.find(id); own != file.changes.end())
      values->insert(values->begin(), own->second.begin(), own->second.end());
  }
  Model model = read_model(file, options, context, {.context_id = context_id});
  warn_of_idle_supplies(model, context.warnings());
  context.flush_warnings();
  return model;
}

/// A model's own changes are in its title, so the setting tells only of those that the request makes.
void add_sides_to_setting(const CompareRequest& request, const Model& with_options, Context& context) {
  command::ModelFile unchanged = context.file();
  const bool is_changed = !std::exchange(unchanged.changes, {}).empty();
  add_to_setting(is_changed ? load_side(unchanged, request.model, "context", context) : with_options, context,
                 Update::Synchronous, request.is_treatment() ? " in the treated run" : "");
  if (request.is_treatment() && is_changed)
    context.setting().lines.push_back(fmt::format("Both runs are of {}.", context.file().title()));
}

/// Each of the two has the other's names, so that a formula or an option means the same in both.
std::array<ComparedModel, 2> load_both(const CompareRequest& request, Context& context) {
  if (request.other.size() > 1) throw InputError(fmt::format("unexpected argument '{}'", request.other[1]));
  if (request.is_treatment() && request.model.knockout.empty() && request.model.force.empty() &&
      request.model.rule.empty() && !request.other_context) {
    throw InputError("say what to compare it with",
                     "name a second model right after the first, or give " OPTION("knockout") ", " OPTION(
                         "force") ", " OPTION("rule") " or " OPTION("other-context"));
  }
  ModelOptions first = request.model;
  if (request.is_treatment()) first.knockout = first.force = first.rule = {};
  ModelOptions second = request.model;
  if (request.other_context) second.context = request.other_context;
  const command::ModelFile& file = context.file();
  const command::ModelFile other =
      request.is_treatment() ? file : context.open(request.other[0], context.common().format);

  std::array<ComparedModel, 2> sides{
      {{request.is_treatment() ? "untreated" : file.title(), load_side(file, first, "context", context)},
       {request.is_treatment() ? "treated" : request.other[0],
        load_side(other, second, request.other_context ? "other-context" : "context", context)}}};
  add_sides_to_setting(request, sides[request.is_treatment() ? 1 : 0].model, context);
  for (std::size_t side = 0; side < 2; ++side) {
    for (const std::string& name : sides[1 - side].model.entities.names()) sides[side].model.entity(name);
  }
  return sides;
}

Result compare_all_runs(const CompareRequest& request, Context& context) {
  const auto report = std::make_shared<BisimilarityReport>();
  std::array<ComparedModel, 2>& sides = report->sides = load_both(request, context);
  context.flush_warnings();
  const Source text = command::option_text("bisimulation", *request.bisimulation);
  std::vector<logic::Formula> assertions;
  for (ComparedModel& side : sides) {
    if (!text.text().empty()) assertions.push_back(read_assertion(side.model, text));
  }
  const auto observe = [&](std::size_t side, const Pool& result, const Pool& supplied) {
    const Model& model = sides[side].model;
    if (assertions.empty()) return "{" + join(json_amounts(model, united(result, supplied).amounts())) + "}";
    const bool is_name = model.entities.find(text.text()).has_value();
    const std::string shown = is_name ? std::string(text.text()) : fmt::format("({})", text.text());
    return StepView(model, result, supplied).holds(assertions[side]) ? shown : "!" + shown;
  };
  report->outcome = compare_behaviour({&sides[0].model, &sides[1].model}, observe, context.budget());
  report->observed = assertions.empty() ? "the available entities" : fmt::format("'{}'", text.text());
  return {report, report->outcome.formula ? Status::Violated : Status::Done};
}

/// Whether the runs differ only by holding entities that nothing reads, so that they can never part later.
bool is_unread_treatment(const CompareRequest& request, const Model& treated) {
  const auto is_held = [&](const rs::Term& term) { return treated.is_held(term.entity); };
  const auto reads_held = [&](const Reaction& reaction) {
    return std::ranges::any_of(reaction.reactants, is_held) || std::ranges::any_of(reaction.inhibitors, is_held);
  };
  return request.is_treatment() && !request.other_context && request.model.rule.empty() &&
         treated.contexts.guards.empty() && std::ranges::none_of(treated.reactions, reads_held);
}

/// That a knocked-out entity is absent is the treatment itself, and counts as a difference only if the request
/// asks about nothing else that differs.
void set_treatment_apart(const CompareRequest& request, DivergenceReport& report) {
  const Model& treated = report.sides[1].model;
  const auto is_treated = [&](const Divergence& one) {
    return treated.is_held(treated.entities.find(one.name).value_or(0));
  };
  for (const Divergence& one : report.found) {
    if (is_treated(one)) report.treated.push_back(one.name);
  }
  if (request.on.empty() || report.treated.size() < report.found.size()) std::erase_if(report.found, is_treated);
}

/// The facts in which one side differs from the other at the first step at which any do.
std::vector<Mark> first_differences(const DivergenceReport& report, std::size_t side) {
  std::vector<Mark> marks;
  for (const Divergence& one : report.found) {
    if (one.first != report.found[0].first) break;
    const Level between = std::min(one.levels[0], one.levels[1]) + 1;
    marks.push_back(
        {one.first,
         {report.sides[side].model.entities.find(one.name).value_or(0), between, one.levels[side] >= between}});
  }
  return marks;
}

Result compare_two_runs(const CompareRequest& request, Context& context) {
  const auto report = std::make_shared<DivergenceReport>();
  std::array<ComparedModel, 2>& sides = report->sides = load_both(request, context);
  context.flush_warnings();
  const Model& first = sides[0].model;
  std::vector<std::string> names(first.entities.names().begin(), first.entities.names().end());
  if (const auto text = command::option_list("on", request.on))
    names = texts_of(read_entities(first, *text), [&](EntityId entity) { return first.entities[entity]; });

  bool made_choices = false;
  bool could_go_on = false;
  for (ComparedModel& side : sides) {
    Run own =
        run(side.model, {.steps = request.run.steps_for(side.model), .seed = request.run.seed}, context.budget());
    made_choices = made_choices || own.made_choices;
    could_go_on = could_go_on || own.ending == Ending::Bound;
    side.trace = std::move(own.trace);
  }
  report->found =
      divergences({&first, &sides[1].model}, {&sides[0].trace, &sides[1].trace}, names, context.budget());
  if (request.is_treatment()) set_treatment_apart(request, *report);

  Result result{report, report->found.empty() ? Status::Done : Status::Violated};
  for (std::size_t i = 0; i < 2 && !report->found.empty(); ++i) {
    sides[i].why = explain(sides[i].model, sides[i].trace, first_differences(*report, i), context.budget());
    sides[i].leads = leads_for_text(sides[i].model, sides[i].trace, *sides[i].why, context, result.limit);
  }
  if (!sides[1].model.contexts.has_choices()) warn_of_unused_seed(first, context);
  if (made_choices) {
    context.warn(fmt::format("each run made its context's choices at random, with " OPTION(
                                 "seed") " {}, so this may be chance",
                             request.run.seed),
                 OPTION("bisimulation") " compares all runs");
  } else if (could_go_on && report->found.empty() && !request.run.steps &&
             !is_unread_treatment(request, sides[1].model)) {
    context.warn("the runs could go on, and differ later",
                 "raise " OPTION("steps") ", or let " OPTION("bisimulation") " compare them to the end");
  }
  return result;
}

Result compare_models(const CompareRequest& request, Context& context) {
  return request.bisimulation ? compare_all_runs(request, context) : compare_two_runs(request, context);
}

}  // namespace

Command compare_command() {
  return {.name = "compare",
          .kind = model_kind,
          .summary = "Find where two runs or two models part, and why",
          .example = "examples/apoptosis.rxs --knockout ATM",
          .offers = {"html"},
          .new_request = command::requests(compare_options, compare_models)};
}

}  // namespace microtome::rs
