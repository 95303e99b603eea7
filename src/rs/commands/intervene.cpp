#include "rs/commands/reports/intervene.hpp"
#include "rs/commands/changes.hpp"
#include "rs/commands/commands.hpp"
#include "rs/commands/properties.hpp"
#include "support/text.hpp"

namespace microtome::rs {
namespace {

struct InterveneRequest {
  std::optional<std::string> prevent;
  std::optional<std::string> reach;
  std::optional<std::string> by;
  std::optional<std::uint64_t> size;
  bool all_contexts = false;
  bool allow_goal = false;
  Candidates candidates;
  RunChoices run;
  ModelOptions model;
};

OptionTable intervene_options(InterveneRequest& request) {
  return OptionTable{
             {"prevent", &request.prevent, "ASSERTION", "A goal that no result is to meet, such as an entity"},
             {"reach", &request.reach, "ASSERTION", "Or a goal that some result is to meet"},
             {"by",
              &request.by,
              "knockout,force,context",
              "The kinds of change to try (default: knockout,force)",
              {.setting = "Kinds of change tried"}},
             size_option(request.size),
             {"all-contexts",
              &request.all_contexts,
              "",
              "On every run that the context allows, however long, with a proof",
              {.excludes = {"steps"}}},
             {"allow-goal", &request.allow_goal, "", "Allow changes to the goal's own entities"},
         } +
         options_of(request.candidates) + options_of(request.run) + options_of(request.model);
}

std::set<Change::Kind> kinds_named(const std::string& text) {
  std::set<Change::Kind> kinds;
  for (const std::string_view word : split(text, ',')) {
    if (word == "knockout") {
      kinds.insert(Change::Kind::KnockOut);
    } else if (word == "force") {
      kinds.insert(Change::Kind::Force);
    } else if (word == "context") {
      kinds.insert({Change::Kind::Withhold, Change::Kind::Supply});
    } else {
      throw InputError(fmt::format(OPTION("by") " takes knockout, force or context, not '{}'", word));
    }
  }
  return kinds;
}

Changes allowed_changes(const InterveneRequest& request, const Model& model, const logic::Formula& goal,
                        Context& context) {
  Changes changes;
  for (const Change::Kind kind : kinds_named(request.by.value_or("knockout,force"))) {
    std::ranges::copy(candidate_changes(model, request.candidates, kind, context), std::back_inserter(changes));
  }
  if (request.allow_goal) return changes;

  BitSet in_goal(model.entity_count());
  for (const logic::AtomId id : logic::atoms_of(goal)) {
    for (const Amount amount : model.atoms[id].amounts) in_goal.insert(amount.entity);
  }
  const Levels levels(model);
  std::erase_if(changes, [&](const Change& change) {
    return std::ranges::any_of(with_implied(levels, {change}),
                               [&](const Change& one) { return in_goal.contains(one.entity); });
  });
  return changes;
}

Result find_interventions(const InterveneRequest& request, Context& context) {
  const auto report = std::make_shared<InterventionReport>();
  Model& model = report->model = load_model(request.model, context);
  const bool prevents = request.prevent.has_value();
  if (prevents == request.reach.has_value())
    throw InputError("give either " OPTION("prevent") " or " OPTION("reach"), "as in: " OPTION("prevent") " lacZ");
  if (request.all_contexts) {
    open_environment(model, request.model, context);
    context.warn_unused("seed", OPTION("all-contexts") " speaks of every run");
  }
  warn_of_unused_seed(model, context);

  report->goal = prevents ? *request.prevent : *request.reach;
  InterventionQuery& query =
      report->query = {.goal = read_goal(model, prevents ? "prevent" : "reach", report->goal),
                       .prevents = prevents,
                       .on_all_runs = request.all_contexts,
                       .steps = request.run.steps_for(model),
                       .seed = request.run.seed,
                       .most_changes = request.size.value_or(3),
                       .all_sizes = request.size.has_value(),
                       .spares_goal = !request.allow_goal};
  warn_of_unseen_goal(model, query.goal, context);
  query.candidates = allowed_changes(request, model, query.goal, context);
  context.flush_warnings();

  const Interventions& outcome = report->outcome = intervene(model, query, context.budget());
  // Finding none says nothing of larger sets.
  return {report, outcome.needless || !outcome.found.empty() ? Status::Done : Status::Undecided, outcome.limit};
}

}  // namespace

Command intervene_command() {
  return {.name = "intervene",
          .kind = model_kind,
          .summary = "Find the smallest changes that prevent a goal or bring it about",
          .example = "examples/apoptosis.rxs --prevent death",
          .offers = {"csv", "html"},
          .new_request = command::requests(intervene_options, find_interventions)};
}

}  // namespace microtome::rs
