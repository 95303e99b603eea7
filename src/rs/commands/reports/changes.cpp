#include "rs/commands/reports/changes.hpp"

#include "rs/model/names.hpp"
#include "support/text.hpp"

namespace microtome::rs {
namespace {

std::vector<EntityId> changed_so(const Changes& changes, Change::Kind kind) {
  std::vector<EntityId> entities;
  for (const Change& change : changes) {
    if (change.kind == kind) entities.push_back(change.entity);
  }
  return entities;
}

}  // namespace

std::vector<std::string> names_changed_so(const Model& model, const Changes& changes, Change::Kind kind) {
  auto names = texts_of(changed_so(changes, kind), [&](EntityId entity) { return model.entities[entity]; });
  std::ranges::sort(names);
  return names;
}

std::string changes_text(const Model& model, const Changes& changes) {
  std::vector<std::string> parts;
  for (const ChangeWords& words : change_words) {
    const auto names = shown_names(model, changed_so(changes, words.kind));
    if (!names.empty()) parts.push_back(fmt::format("{} {}", words.verb, prose_list(names)));
  }
  return parts.empty() ? "no change" : join(parts);
}

void write_changes(JsonWriter& json, const Model& model, const Changes& changes) {
  for (const ChangeWords& words : change_words) {
    const auto names = names_changed_so(model, changes, words.kind);
    if (words.kind == Change::Kind::KnockOut || !names.empty()) json.key(words.key).values(names);
  }
}

}  // namespace microtome::rs
