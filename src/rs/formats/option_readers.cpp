#include "rs/formats/option_readers.hpp"

#include <fmt/core.h>

#include "rs/formats/phrases.hpp"
#include "rs/model/levels.hpp"
#include "support/sorted.hpp"

namespace microtome::rs {
namespace {

/// A species that is at a level is at those below it, and one that cannot reach a level cannot pass it.
void close_levels(Model& model) {
  const Levels levels(model);
  for (const EntityId entity : std::vector(model.knocked_out))
    std::ranges::copy(levels.from(entity), std::back_inserter(model.knocked_out));
  for (const EntityId entity : std::vector(model.forced))
    std::ranges::copy(levels.up_to(entity), std::back_inserter(model.forced));
  sort_unique(model.knocked_out);
  sort_unique(model.forced);
}

}  // namespace

std::vector<std::pair<Amount, bool>> read_signed_amounts(const Model& model, const Source& text) {
  Scanner in(text, {.line_comment = {}, .skips_newlines = true});
  std::vector<std::pair<Amount, bool>> amounts;
  do {
    const bool present = !in.accept("!");
    amounts.emplace_back(read_known_amount(model, in), present);
  } while (in.accept(","));
  in.expect_end("a fact reads a, '!a' or a(3); separate several with commas");
  return amounts;
}

void read_holds(Model& model, const std::optional<Source>& knocked_out, const std::optional<Source>& forced) {
  const auto add = [&](const std::optional<Source>& text, std::vector<EntityId>& held) {
    if (text) std::ranges::copy(read_entities(model, *text), std::back_inserter(held));
  };
  add(knocked_out, model.knocked_out);
  add(forced, model.forced);
  close_levels(model);
  for (const EntityId entity : model.forced) {
    if (!model.is_knocked_out(entity)) continue;
    throw InputError(fmt::format("'{}' is both knocked out and forced", model.entities[entity]));
  }
}

}  // namespace microtome::rs
