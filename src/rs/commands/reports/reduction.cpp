#include "rs/commands/reports/reduction.hpp"

#include "rs/model/names.hpp"
#include "support/text.hpp"

namespace microtome::rs {

Report reduction_report(const Model& model, const Reduction& reduction,
                        const std::optional<std::string>& written) {
  std::vector<EntityId> entities;
  std::vector<ReactionId> reactions;
  for (EntityId id = 0; id < model.entity_count(); ++id) {
    if (!reduction.entities.contains(id)) entities.push_back(id);
  }
  for (ReactionId id = 0; id < model.reactions.size(); ++id) {
    if (!std::ranges::binary_search(reduction.reactions, id)) reactions.push_back(id);
  }
  const auto text = [=, &model](Terminal& out) {
    constexpr std::size_t most_listed = 30;
    out.line("Kept {} of {} and {} of {}.", grouped(model.entity_count() - entities.size()),
             counted(model.entity_count(), "entity", "entities"),
             grouped(model.reactions.size() - reactions.size()), counted(model.reactions.size(), "reaction"));
    const auto labels = texts_of(reactions, [&](ReactionId id) { return reaction_label(model, id); });
    if (!entities.empty())
      out.wrapped("Removed entities: ", prose_list(shown_names(model, entities), "and", most_listed));
    if (!labels.empty()) out.wrapped("Removed reactions: ", prose_list(labels, "and", most_listed));
    out.line("{}", written ? fmt::format("Wrote {}.", *written) : "Add -o FILE to write the reduced model.");
  };
  const auto json = [=, &model](JsonWriter& out) {
    out.key("removed").object([&] {
      out.key("entities").values(texts_of(entities, [&](EntityId id) { return model.entities[id]; }));
      out.key("reactions").array([&] {
        for (const ReactionId id : reactions) out.value(id + 1);
      });
    });
    out.key("written").value(written);
  };
  return {.view = "reduce", .text = text, .json = json};
}

}  // namespace microtome::rs
