#include "boolean/model/cases.hpp"

#include "boolean/model/subnetwork.hpp"
#include "rs/model/levels.hpp"
#include "rs/model/rules.hpp"
#include "support/sorted.hpp"

namespace microtome::boolean {

Facts Observation::facts() const {
  Facts facts;
  for (int k = 0; level != Readout::changing && k < std::ssize(readout.nodes); ++k)
    facts.push_back({readout.nodes[k], k < level});
  return facts;
}

Facts held_in(const rs::Model& model, const Condition& condition) {
  Facts held = condition.inputs;
  if (!condition.changes.empty()) std::ranges::copy(facts_of(model, condition.changes), std::back_inserter(held));
  return held;
}

rs::Model model_holding(rs::Model model, std::span<const Fact> facts) {
  for (const auto [node, on] : facts) {
    if (model.is_held(node)) continue;
    (on ? model.forced : model.knocked_out).push_back(node);
    std::erase(model.uncertain_initial, node);
  }
  sort_unique(model.forced);
  sort_unique(model.knocked_out);
  return model;
}

rs::Model model_under(const rs::Model& model, const Case& row) {
  rs::Model under = model_holding(model, held_in(model, row.condition));
  for (const Fact input : row.condition.inputs) under.set_inputs.push_back(input.node);
  under.contexts.environment = row.context.value_or(model.contexts.environment);
  return under;
}

std::vector<Condition> input_combinations(const rs::Model& model, Network& network,
                                          std::span<const Readout> readouts) {
  constexpr std::size_t most_in_any_case = 6;
  constexpr std::size_t most_inputs = 10;
  std::vector<Node> inputs = network.open_inputs();
  if (inputs.size() > most_in_any_case && (!model.network || model.network->open_rules.empty())) {
    Reducer reducer(network.functions, network.size());
    const Subnetwork upstream = reducer.upstream_of(whole_network(network.rules), nodes_of(readouts));
    std::erase_if(inputs,
                  [&](Node input) { return !std::ranges::binary_search(upstream, input, {}, &Rule::node); });
  }
  if (inputs.size() > most_inputs) inputs.clear();
  const rs::Levels levels(model);
  std::vector<Condition> conditions;
  for (std::size_t bits = 0; bits < std::size_t{1} << inputs.size(); ++bits) {
    Facts facts;
    for (std::size_t i = 0; i < inputs.size(); ++i)
      facts.push_back({inputs[i], (bits >> (inputs.size() - 1 - i) & 1) != 0});
    const auto skips_a_level = [&](const auto& step) {
      return std::ranges::count(facts, Fact{step.first, true}) > 0 &&
             std::ranges::count(facts, Fact{step.second, false}) > 0;
    };
    if (std::ranges::none_of(levels.steps(), skips_a_level)) conditions.push_back({.inputs = std::move(facts)});
  }
  return conditions;
}

std::vector<bool> settable_nodes(const rs::Model& model) {
  std::vector<bool> is_settable(model.entity_count(), !model.network);
  for (const Node input : rs::inputs_of(model)) is_settable[input] = true;
  if (model.network) return is_settable;
  BitSet has_a_use = rs::supplied_by(model, model.contexts.named_processes());
  for (const rs::Reaction& reaction : model.reactions) {
    // An entity that only keeps itself is an input, as it is in a network.
    const bool only_keeps =
        reaction.inhibitors.empty() && reaction.reactants.size() == 1 && reaction.reactants == reaction.products;
    for (const rs::Term& product : reaction.products)
      is_settable[product.entity] = is_settable[product.entity] && only_keeps;
    for (const auto* terms : {&reaction.reactants, &reaction.inhibitors}) {
      for (const rs::Term& term : reaction.products.empty() ? std::span<const rs::Term>() : *terms)
        has_a_use.insert(term.entity);
    }
  }
  for (Node node = 0; node < is_settable.size(); ++node)
    is_settable[node] = is_settable[node] && has_a_use.contains(node);
  return is_settable;
}

}  // namespace microtome::boolean
