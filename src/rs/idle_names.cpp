#include "rs/idle_names.hpp"

#include "support/suggest.hpp"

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

}  // namespace microtome::rs
