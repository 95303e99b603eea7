#include "rs/model/rule.hpp"

#include <map>
#include <unordered_map>

#include "support/sorted.hpp"

namespace microtome::rs {
namespace {

std::optional<std::uint64_t> least_multiplicity(const Reaction& reaction, Amount product) {
  std::optional<std::uint64_t> least;
  for (const Term& term : reaction.products) {
    if (term.entity != product.entity || (term.slope == 0 && term.base < product.level)) continue;
    const std::uint64_t x = term.base >= product.level ? 0 : (product.level - term.base - 1) / term.slope + 1;
    least = std::min(least.value_or(x), x);
  }
  const auto is_reachable = [&](const Term& reactant) { return reactant.level_at(*least) <= highest_level; };
  return least && std::ranges::all_of(reaction.reactants, is_reachable) ? least : std::nullopt;
}

struct RuleDraft {
  Rule rule;
  std::unordered_map<std::uint64_t, std::uint32_t> places;

  void add(ReactionId id, const Reaction& reaction, std::uint64_t x) {
    Rule::Row row{id};
    row.literals.reserve(reaction.reactants.size() + reaction.inhibitors.size());
    for (const Term& term : reaction.reactants) row.literals.push_back({place_of(term, x), true});
    for (const Term& term : reaction.inhibitors) row.literals.push_back({place_of(term, 0), false});
    sort_unique(row.literals);
    if (std::ranges::adjacent_find(row.literals, {}, &Rule::Literal::regulator) == row.literals.end()) {
      rule.rows.push_back(std::move(row));
    }
  }

  std::uint32_t place_of(const Term& term, std::uint64_t x) {
    const Amount amount{term.entity, static_cast<Level>(term.level_at(x))};
    const auto [entry, is_new] = places.try_emplace(std::uint64_t{amount.level} << 32 | amount.entity,
                                                    static_cast<std::uint32_t>(places.size()));
    if (is_new) rule.regulators.push_back(amount);
    return entry->second;
  }
};

}  // namespace

std::vector<Rule> rules_for(const Model& model, Amount product, std::span<const ReactionId> producers) {
  std::map<Timing, RuleDraft> drafts;
  for (const ReactionId id : producers) {
    const Reaction& reaction = model.reactions[id];
    if (const auto x = least_multiplicity(reaction, product)) drafts[reaction.timing].add(id, reaction, *x);
  }
  std::vector<Rule> rules;
  for (auto& [timing, draft] : drafts) {
    draft.rule.product = product;
    draft.rule.timing = timing;
    rules.push_back(std::move(draft.rule));
  }
  return rules;
}

}  // namespace microtome::rs
