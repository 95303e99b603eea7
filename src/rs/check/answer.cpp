#include "rs/check/answer.hpp"

#include <array>

namespace microtome::rs {

std::vector<UncertainPart> uncertain_parts(const Model& model) {
  std::vector<UncertainPart> parts;
  for (ReactionId id = 0; id < model.reactions.size(); ++id) {
    if (model.reactions[id].uncertain) parts.push_back({true, id});
  }
  for (const EntityId entity : model.uncertain_initial) {
    const bool is_settled =
        model.is_held(entity) || std::ranges::count(model.initial, entity, &Amount::entity) > 0;
    if (!is_settled) parts.push_back({false, entity});
  }
  return parts;
}

}  // namespace microtome::rs
