#include "rs/model/textbook.hpp"

#include <fmt/core.h>

#include "support/text.hpp"

namespace microtome::rs::textbook {
namespace {

std::vector<Pending> joined_ranges(std::vector<Pending> ranges) {
  std::sort(ranges.begin(), ranges.end());
  std::vector<Pending> joined;
  for (const Pending& range : ranges) {
    if (!joined.empty() && joined.back().amount == range.amount && range.first <= joined.back().last + 1) {
      joined.back().last = std::max(joined.back().last, range.last);
    } else {
      joined.push_back(range);
    }
  }
  return joined;
}

}  // namespace

std::optional<Level> multiplicity(const Reaction& reaction, const Pool& available) {
  std::optional<Level> greatest;
  for (const Term& reactant : reaction.reactants) {
    const Level level = available.level(reactant.entity);
    if (level < reactant.base) return std::nullopt;
    if (reactant.slope != 0)
      greatest = std::min(greatest.value_or(level), (level - reactant.base) / reactant.slope);
  }
  for (const Term& inhibitor : reaction.inhibitors) {
    if (available.level(inhibitor.entity) >= inhibitor.base) return std::nullopt;
  }
  return greatest.value_or(0);
}

Amount instantiate(const Model& model, const Reaction& reaction, const Term& term, Level multiplicity) {
  const std::uint64_t level = term.level_at(multiplicity);
  if (level > highest_level) {
    model.place_of_line(reaction.line)
        .fail(fmt::format("the level of '{}' overflows: {} is above the limit of {}", model.entities[term.entity],
                          grouped(level), grouped(highest_level)),
              "bound its growth with an inhibitor, or run fewer steps");
  }
  return {term.entity, static_cast<Level>(level)};
}

std::vector<ReactionId> enabled_reactions(const Model& model, const Pool& available) {
  std::vector<ReactionId> enabled;
  for (ReactionId id = 0; id < model.reactions.size(); ++id) {
    if (multiplicity(model.reactions[id], available)) enabled.push_back(id);
  }
  return enabled;
}

State next_state(const Model& model, const State& state, const Pool& context) {
  const Pool available = united(state.result, context);
  std::vector<Pending> coming = state.pending;
  for (const Reaction& reaction : model.reactions) {
    const auto x = multiplicity(reaction, available);
    if (!x) continue;
    for (const Term& product : reaction.products) {
      if (model.is_knocked_out(product.entity)) continue;
      coming.push_back(
          {instantiate(model, reaction, product, *x), reaction.timing.first(), reaction.timing.last()});
    }
  }

  State next{state.result};
  next.result.clear();
  for (const auto& [amount, first, last] : coming) {
    if (first == 1) next.result.add(amount);
    if (last > 1) next.pending.push_back({amount, std::max<Step>(first - 1, 1), last - 1});
  }
  next.pending = joined_ranges(std::move(next.pending));
  hold(model, next.result);
  return next;
}

Label label_of(const Model& model, const Pool& available) {
  Pool nothing = available;
  nothing.clear();
  Label label{nothing, nothing, nothing};
  for (const Reaction& reaction : model.reactions) {
    const auto x = multiplicity(reaction, available);
    for (const Term& reactant : reaction.reactants) {
      if (x) label.reactants.add(instantiate(model, reaction, reactant, *x));
      if (!available.has({reactant.entity, reactant.base}))
        label.inhibitors.add(Amount{reactant.entity, reactant.base});
    }
    for (const Term& inhibitor : reaction.inhibitors) {
      const Amount amount{inhibitor.entity, inhibitor.base};
      if (x) label.inhibitors.add(amount);
      if (available.has(amount)) label.reactants.add(amount);
    }
    for (const Term& product : reaction.products) {
      if (x) label.products.add(instantiate(model, reaction, product, *x));
    }
  }
  withhold(model, label.products);
  return label;
}

}  // namespace microtome::rs::textbook
