#include "rs/commands/reports/reduction.hpp"

#include "rs/model/names.hpp"
#include "support/text.hpp"

namespace microtome::rs {

void ReductionReport::write_text(Terminal& out) const {
  constexpr std::size_t most_listed = 30;
  out.line("Kept {} of {} and {} of {}.", grouped(model.entity_count() - removed_entities.size()),
           counted(model.entity_count(), "entity", "entities"),
           grouped(model.reactions.size() - removed_reactions.size()),
           counted(model.reactions.size(), "reaction"));
  const auto labels = texts_of(removed_reactions, [&](ReactionId id) { return reaction_label(model, id); });
  if (!removed_entities.empty())
    out.wrapped("Removed entities: ", prose_list(shown_names(model, removed_entities), "and", most_listed));
  if (!labels.empty()) out.wrapped("Removed reactions: ", prose_list(labels, "and", most_listed));
  out.line("{}", written ? fmt::format("Wrote {}.", *written)
                         : "Add " OPTION("output") " FILE to write the reduced model.");
}

void ReductionReport::write_json(JsonWriter& json) const {
  json.key("removed").object([&] {
    json.key("entities").values(texts_of(removed_entities, [&](EntityId id) { return model.entities[id]; }));
    json.key("reactions").array([&] {
      for (const ReactionId id : removed_reactions) json.value(id + 1);
    });
  });
  json.key("written").value(written);
}

}  // namespace microtome::rs
