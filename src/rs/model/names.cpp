#include "rs/model/names.hpp"

#include "rs/model/levels.hpp"
#include "rs/model/notation.hpp"
#include "support/sorted.hpp"
#include "support/text.hpp"

namespace microtome::rs {

std::string shown_name(const Model& model, EntityId entity) {
  if (!model.network) return model.entities[entity];
  const auto& names = model.network->display_names;
  const auto own = names.find(entity);
  if (const auto level = model.network->multi_valued.empty() ? std::nullopt : level_of_node(model, entity))
    return fmt::format("{}>={}", level->species, level->level);
  if (own == names.end()) return model.entities[entity];
  const auto uses = std::ranges::count_if(names, [&](const auto& other) { return other.second == own->second; });
  return uses == 1 && !model.entities.find(own->second)
             ? own->second
             : fmt::format("{} [{}]", own->second, model.entities[entity]);
}

std::string shown_species(const Model& model, EntityId entity) {
  return level_of_node(model, entity) ? species_name(model, entity) : shown_name(model, entity);
}

std::string shown_amount(const Model& model, Amount amount) {
  const std::string name = shown_name(model, amount.entity);
  return amount.level == 1 ? name : fmt::format("{}({})", name, amount.level);
}

std::vector<std::string> shown_names(const Model& model, std::span<const EntityId> entities) {
  return texts_of(entities, [&](EntityId entity) { return shown_name(model, entity); });
}

std::vector<std::string> shown_amounts(const Model& model, std::span<const Amount> amounts) {
  auto texts = texts_of(amounts, [&](Amount amount) { return shown_amount(model, amount); });
  sort_unique(texts);
  return texts;
}

std::string shown_pool(const Model& model, const Pool& pool) {
  std::vector<Amount> amounts = pool.amounts();
  // A species that is at a level is at those below it, so they go without saying.
  if (model.network && !model.network->multi_valued.empty()) {
    const Levels levels(model);
    for (const auto& [level, below] : levels.steps()) {
      if (pool.contains(level)) std::erase(amounts, Amount{below});
    }
  }
  return pool.empty() ? "nothing" : join(shown_amounts(model, amounts));
}

std::vector<std::string> json_amounts(const Model& model, std::span<const Amount> amounts,
                                      std::span<const Pending> pending) {
  constexpr Step longest_listed = 1000;
  auto texts = texts_of(amounts, [&](Amount amount) { return amount_text(model, amount); });
  for (const auto& [amount, first, last] : pending) {
    if (last - first >= longest_listed) {
      texts.push_back(fmt::format("{}..{}", amount_text(model, amount, first), last));
    } else {
      for (Step delay = first; delay <= last; ++delay) texts.push_back(amount_text(model, amount, delay));
    }
  }
  sort_unique(texts);
  return texts;
}

std::string reaction_label(const Model& model, ReactionId reaction) {
  const std::string& name = model.reactions[reaction].name;
  return name.empty() ? fmt::format("r{}", reaction + 1) : name;
}

std::string reaction_citation(const Model& model, ReactionId reaction) {
  const Reaction& cited = model.reactions[reaction];
  return fmt::format("reaction {}{}{}", reaction + 1, cited.name.empty() ? "" : " '" + cited.name + "'",
                     cited.line == 0 ? "" : fmt::format(", line {}", cited.line));
}

std::string step_range(Step first, Step last) {
  return first == last ? fmt::format("step {}", first) : fmt::format("steps {} to {}", first, last);
}

}  // namespace microtome::rs
