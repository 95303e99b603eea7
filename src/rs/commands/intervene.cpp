#include "rs/commands/changes.hpp"
#include "rs/commands/reports/changes.hpp"
#include "support/text.hpp"

namespace microtome::rs {
namespace {

constexpr command::Option prevent_option{"--prevent", "ASSERTION",
                                         "A goal that no result is to meet, such as an entity"};
constexpr command::Option reach_option{"--reach", "ASSERTION", "Or a goal that some result is to meet"};
constexpr command::Option means_option{"--by", "knockout,force,context",
                                       "The kinds of change to try (default: knockout,force)"};
constexpr command::Option size_option{"--size", "N",
                                      "Find all minimal sets of up to N changes (default: the smallest, up to 3)"};
constexpr command::Option all_contexts{"--all-contexts", "",
                                       "On every run that the context allows, however long, with a proof"};
constexpr command::Option allow_goal{"--allow-goal", "", "Allow changes to the goal's own entities"};

Changes allowed_changes(command::Invocation& call, const Model& model, const logic::Formula& goal) {
  using Kind = Change::Kind;
  Changes changes;
  const auto add = [&](Kind kind) {
    std::ranges::copy(candidate_changes(model, call, kind), std::back_inserter(changes));
  };
  const std::string means = call.text(means_option).value_or("knockout,force");
  const auto words = split(means, ',');
  for (const std::string_view word : words) {
    if (word != "knockout" && word != "force" && word != "context") {
      throw InputError(fmt::format("--by takes knockout, force or context, not '{}'", word));
    }
  }
  if (std::ranges::count(words, "knockout") > 0) add(Kind::KnockOut);
  if (std::ranges::count(words, "force") > 0) add(Kind::Force);
  if (std::ranges::count(words, "context") > 0) {
    add(Kind::Withhold);
    add(Kind::Supply);
  }
  const Levels levels(model);
  for (const logic::AtomId id : call.has(allow_goal) ? std::vector<logic::AtomId>() : logic::atoms_of(goal)) {
    std::erase_if(changes, [&](const Change& change) {
      return std::ranges::any_of(with_implied(levels, {change}), [&](const Change& one) {
        return std::ranges::count(model.atoms[id].amounts, one.entity, &Amount::entity) > 0;
      });
    });
  }
  return changes;
}

command::Exit find_interventions(command::Invocation& call) {
  Model model = load_model(call);
  const bool prevents = call.has(prevent_option);
  if (prevents == call.has(reach_option))
    throw InputError("give either --prevent or --reach", "as in: --prevent lacZ");
  call.exclude(all_contexts, rs_option::steps);
  const command::Option& goal = prevents ? prevent_option : reach_option;
  if (call.has(all_contexts)) open_environment(model, call);
  InterventionQuery query{.goal = read_goal(model, call, goal),
                          .prevents = prevents,
                          .on_all_runs = call.has(all_contexts),
                          .steps = steps_to_run(call, model),
                          .seed = call.seed(),

                          .most_changes = call.count(size_option, 1, 16).value_or(3),
                          .all_sizes = call.has(size_option),
                          .spares_goal = !call.has(allow_goal)};
  if (query.on_all_runs) call.warn_unused(option::seed, "--all-contexts speaks of every run");
  warn_of_unused_seed(call, model);
  query.candidates = allowed_changes(call, model, query.goal);
  call.flush_warnings();
  const Interventions outcome = intervene(model, query, call.budget());
  call.emit(intervention_report(model, query, outcome, call.text(goal).value_or("")));
  // Finding none says nothing of larger sets.
  return outcome.limit.empty() && (outcome.needless || !outcome.found.empty()) ? command::Exit::Done
                                                                               : command::Exit::Undecided;
}

const command::Registration intervene_registration({
    .name = "intervene",
    .kind = command::ModelKind::ReactionSystem,
    .summary = "Find the smallest changes that prevent a goal or bring it about",
    .example = "examples/apoptosis.rxs --prevent death",
    .options = with_model_options({prevent_option, reach_option, means_option, size_option, all_contexts,
                                   rs_option::among, rs_option::exclude, allow_goal, rs_option::steps,
                                   option::seed, option::html}),
    .run = find_interventions,
});

}  // namespace
}  // namespace microtome::rs
