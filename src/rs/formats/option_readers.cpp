#include "rs/formats/option_readers.hpp"

#include <fmt/core.h>

#include "rs/formats/phrases.hpp"
#include "rs/model/levels.hpp"
#include "rs/model/rules.hpp"
#include "support/sorted.hpp"
#include "support/text.hpp"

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
    const Amount amount = read_known_amount(model, in);
    const bool is_below = model.network && present && in.accept("<");
    if (!is_below && !(model.network && present && in.accept("="))) {
      amounts.emplace_back(amount, present);
      continue;
    }
    const std::vector<EntityId> levels = nodes_with(model, amount.entity);
    const std::uint64_t level = in.integer("a level", levels.size());
    if (is_below && level == 0) in.fail("no level is below 0");
    if (level > 0) amounts.emplace_back(Amount{levels[level - 1]}, !is_below);
    if (!is_below && level < levels.size()) amounts.emplace_back(Amount{levels[level]}, false);
  } while (in.accept(",") || in.accept("&"));
  in.expect_end("a fact reads a, '!a' or a(3); separate several with commas");
  return amounts;
}

void set_input(Model& model, EntityId input, bool on) {
  if (model.is_held(input)) return;
  std::vector<EntityId>& held = on ? model.forced : model.knocked_out;
  held.insert(std::ranges::lower_bound(held, input), input);
  model.set_inputs.push_back(input);
}

void read_input_values(Model& model, const Source& text, Warnings& warnings) {
  const std::vector<EntityId> inputs = inputs_of(model);
  Scanner in(text, {.line_comment = {}, .skips_newlines = true});
  do {
    const std::size_t start = in.offset();
    const bool is_species =
        !nodes_of_species(model, trim(in.rest().substr(0, in.rest().find_first_of("=,")))).empty();
    const EntityId named = read_known_amount(model, in).entity;
    const std::vector<EntityId> nodes =
        is_species ? nodes_of_species(model, level_of_node(model, named)->species) : std::vector{named};
    std::uint64_t level = 1;
    if (in.accept("=")) level = in.integer(is_species ? "a level" : "0 or 1", nodes.size());
    if (model.network && !std::ranges::binary_search(inputs, named))
      warnings.push_back(in.place_from(start).diagnose(
          fmt::format("'{}' has a rule, and is no input", species_name(model, named)),
          "it is held at this value, as a mutation would hold it"));
    for (std::size_t k = 0; k < nodes.size(); ++k) {
      if (model.is_held(nodes[k]) && model.is_knocked_out(nodes[k]) == (k < level))
        in.place_from(start).fail(
            fmt::format("'{}' is held {} already", model.entities[nodes[k]], k < level ? "off" : "on"));
      set_input(model, nodes[k], k < level);
    }
  } while (in.accept(",") && !in.at_end());
  in.expect_end("write a=1,b=0");
  close_levels(model);
}

void read_holds(Model& model, const std::optional<Source>& knocked_out, const std::optional<Source>& forced) {
  const auto add = [&](const std::optional<Source>& text, std::vector<EntityId>& held) {
    if (text) std::ranges::copy(read_entities(model, *text), std::back_inserter(held));
  };
  add(knocked_out, model.knocked_out);
  // "a=2" holds a species at one level, which also keeps it from those above.
  const bool gives_levels = forced && model.network && forced->text().find('=') != std::string_view::npos;
  if (gives_levels) {
    for (const auto& [amount, is_on] : read_signed_amounts(model, *forced))
      (is_on ? model.forced : model.knocked_out).push_back(amount.entity);
  } else {
    add(forced, model.forced);
  }
  close_levels(model);
  for (const EntityId entity : model.forced) {
    if (!model.is_knocked_out(entity)) continue;
    throw InputError(fmt::format("'{}' is both knocked out and forced", model.entities[entity]));
  }
}

}  // namespace microtome::rs
