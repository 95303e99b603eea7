#include "rs/model/idle_names.hpp"

#include "support/suggest.hpp"
#include "support/text.hpp"

namespace microtome::rs {

std::vector<IdleName> idle_names(const Model& model, std::vector<ProcessId> roots) {
  // Networks and ReactICS files declare their names, so a slip there is an error.
  if (model.network || !model.agents.empty()) return {};
  const BitSet mentioned = mentioned_by_reactions(model);
  BitSet idle = supplied_by(model, std::move(roots));
  idle -= mentioned;
  if (idle.empty()) return {};

  // Each search reads every name, and nobody reads a hundred suggestions.
  constexpr std::size_t most_searches = 100;
  std::vector<std::string> candidates;
  for (const EntityId entity : mentioned.members()) candidates.push_back(model.entities[entity]);
  std::vector<IdleName> names;
  for (const EntityId entity : idle.members()) {
    IdleName& name = names.emplace_back(IdleName{entity});
    if (names.size() > most_searches) continue;
    for (const std::string& near : nearest_names(model.entities[entity], candidates)) {
      name.suggestions.push_back(*model.entities.find(near));
    }
  }
  return names;
}

std::vector<std::pair<EntityId, EntityId>> pairs_differing_in_case(const Model& model) {
  std::unordered_map<std::string, EntityId> first_with;
  std::vector<std::pair<EntityId, EntityId>> pairs;
  for (EntityId entity = 0; entity < model.entity_count(); ++entity) {
    const auto [first, is_new] = first_with.try_emplace(lower_case(model.entities[entity]), entity);
    if (!is_new) pairs.emplace_back(first->second, entity);
  }
  return pairs;
}

}  // namespace microtome::rs
