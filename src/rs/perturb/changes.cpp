#include "rs/perturb/changes.hpp"

#include <algorithm>

#include "support/sorted.hpp"

namespace microtome::rs {

Changes with_implied(const Levels& levels, const Changes& changes) {
  if (levels.empty()) return changes;
  Changes all;
  for (const auto [kind, entity] : changes) {
    const bool adds = kind == Change::Kind::Force || kind == Change::Kind::Supply;
    for (const EntityId node : adds ? levels.up_to(entity) : levels.from(entity)) all.push_back({kind, node});
  }
  sort_unique(all);
  return all;
}

bool is_coherent(const Levels& levels, const Changes& changes) {
  if (levels.empty()) return true;
  const Changes all = with_implied(levels, changes);
  return std::ranges::all_of(
      all, [&](const Change& change) { return std::ranges::count(all, change.entity, &Change::entity) == 1; });
}

void change_context(const Changes& changes, Pool& context) {
  for (const auto [kind, entity] : changes) {
    if (kind == Change::Kind::Withhold) context.remove(entity);
    if (kind == Change::Kind::Supply) context.add(Amount{entity});
  }
}

Model changed(Model model, const Changes& changes) {
  for (const Change& change : with_implied(Levels(model), changes)) {
    const EntityId entity = change.entity;
    if (change.kind == Change::Kind::KnockOut || change.kind == Change::Kind::Force) {
      if (model.is_held(entity)) continue;
      (change.kind == Change::Kind::KnockOut ? model.knocked_out : model.forced).push_back(entity);
      continue;
    }
    model.contexts.change_offers([&](Offer& offer) {
      std::erase(offer.optional, entity);
      if (change.kind == Change::Kind::Supply) offer.supplied.push_back({entity});
      if (change.kind == Change::Kind::Withhold)
        std::erase_if(offer.supplied, [&](Amount one) { return one.entity == entity; });
    });
  }
  return model;
}

}  // namespace microtome::rs
