#include "formats/rs/option_readers.hpp"

#include <fmt/core.h>

#include "formats/rs/phrases.hpp"
#include "support/sorted.hpp"

namespace microtome::formats {

std::vector<std::pair<rs::Amount, bool>> read_signed_amounts(const rs::Model& model, const Source& text) {
  Scanner in(text, {.line_comment = {}, .skips_newlines = true});
  std::vector<std::pair<rs::Amount, bool>> amounts;
  do {
    const bool present = !in.accept("!");
    amounts.emplace_back(read_known_amount(model, in), present);
  } while (in.accept(","));
  in.expect_end("a fact reads a, '!a' or a(3); separate several with commas");
  return amounts;
}

void read_holds(rs::Model& model, const std::optional<Source>& knocked_out, const std::optional<Source>& forced) {
  const auto add = [&](const std::optional<Source>& text, std::vector<rs::EntityId>& held) {
    if (text) std::ranges::copy(read_entities(model, *text), std::back_inserter(held));
    sort_unique(held);
  };
  add(knocked_out, model.knocked_out);
  add(forced, model.forced);
  for (const rs::EntityId entity : model.forced) {
    if (!model.is_knocked_out(entity)) continue;
    throw InputError(fmt::format("'{}' is both knocked out and forced", model.entities[entity]));
  }
}

}  // namespace microtome::formats
