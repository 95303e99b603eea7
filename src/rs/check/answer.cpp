#include "rs/check/answer.hpp"

#include <array>

namespace microtome::rs {

std::string_view name_of(Engine engine) {
  constexpr std::array<std::string_view, 4> names{"auto", "explicit", "sat", "dd"};
  return names[static_cast<std::size_t>(engine)];
}

std::string_view name_of(Verdict verdict) {
  return verdict == Verdict::Holds ? "holds" : verdict == Verdict::Fails ? "fails" : "unknown";
}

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
