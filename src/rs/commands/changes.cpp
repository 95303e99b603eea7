#include "rs/commands/changes.hpp"

#include "rs/formats/phrases.hpp"
#include "rs/formats/readers.hpp"
#include "rs/model/levels.hpp"
#include "support/text.hpp"

namespace microtome::rs {
namespace {

BitSet open_or_inputs(const Model& model) {
  BitSet open = open_entities(model);
  for (const EntityId input : model.network ? model.network->inputs : std::vector<EntityId>()) open.insert(input);
  return open;
}

}  // namespace

OptionTable options_of(Candidates& candidates) {
  return {
      {"among",
       &candidates.among,
       "a,b",
       "Change only these entities",
       {.setting = "Only these may change", .narrows = true}},
      {"exclude", &candidates.exclude, "a,b", "Never change these entities", {.setting = "These may not change"}}};
}

command::Option size_option(std::optional<std::uint64_t>& size) {
  return {"size",
          &size,
          "N",
          "Find all minimal sets of up to N changes (default: the smallest, up to 3)",
          {.least = 1, .most = 16}};
}

logic::Formula read_goal(Model& model, std::string_view id, const std::string& value) {
  const Source text = command::option_text(id, value);
  if (const auto entity = model.entities.find(text.text())) return model.presence(*entity);
  logic::Formula goal = read_assertion(model, text);
  require_state_atoms(model, goal, {text, {0, text.text().size()}}, "this goal");
  return goal;
}

Changes candidate_changes(const Model& model, const Candidates& candidates, Change::Kind kind, Context& context) {
  using Kind = Change::Kind;
  const auto listed = [&](const std::optional<Source>& text) {
    if (!text) return std::vector<EntityId>();
    std::vector<EntityId> entities = read_entities(model, *text);
    // The name of a species stands for all its levels.
    for (const std::string_view name : split(text->text(), ','))
      std::ranges::copy(nodes_of_species(model, trim(name)), std::back_inserter(entities));
    std::ranges::sort(entities);
    return entities;
  };
  const std::vector<EntityId> among = listed(command::option_list("among", candidates.among));
  const std::vector<EntityId> excluded = listed(command::option_list("exclude", candidates.exclude));
  const BitSet supplied = supplied_by(model, {model.contexts.environment});
  const BitSet open = open_or_inputs(model);
  Changes changes;
  for (EntityId entity = 0; entity < model.entity_count(); ++entity) {
    const bool is_allowed = (among.empty() || std::ranges::binary_search(among, entity)) &&
                            !std::ranges::binary_search(excluded, entity);
    const bool applies =
        kind == Kind::Withhold ? supplied.contains(entity) : kind != Kind::Supply || open.contains(entity);
    if (is_allowed && applies && !model.is_held(entity)) changes.push_back({kind, entity});
  }
  if (!among.empty() && std::ranges::all_of(among, [&](EntityId entity) { return model.is_held(entity); }))
    context.warn_unused("among", OPTION("knockout") " and " OPTION("force") " already hold all that it names");
  return changes;
}

void open_environment(Model& model, const ModelOptions& options, Context& context) {
  if (model.contexts.has_choices() || options.context) return;
  if (is_linear(model)) {
    throw InputError("the context has no choices, and any{...} cannot stand for all levels",
                     "list the choices with " OPTION("context") ", as in 'rec X. ({a(3)}.X + {}.X)'");
  }
  const std::vector<EntityId> open = open_or_inputs(model).members();
  release_inputs(model, open);
  model.contexts.environment = model.contexts.repeat({.optional = open});
  supply_levels_in_order(model);
  context.warn(fmt::format("the context has no choices, so any of the {} may come at any step",
                           counted(open.size(), "open entity", "open entities")),
               "these are what a context supplies or no reaction makes; " OPTION("context") " chooses otherwise");
}

}  // namespace microtome::rs
