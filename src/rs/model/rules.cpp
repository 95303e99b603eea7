#include "rs/model/rules.hpp"

#include <fmt/core.h>

#include "rs/model/notation.hpp"
#include "support/text.hpp"

namespace microtome::rs {
namespace {

void add_reactions(Model& model, EntityId target, const std::vector<RuleGraph::Term>& terms) {
  BooleanNetwork::Rule& rule = model.network->rules.at(target);
  const std::size_t first = model.reactions.size();
  for (const RuleGraph::Term& term : terms) {
    Reaction& reaction = model.reactions.emplace_back(Reaction{.products = {{target}}, .line = rule.line});
    for (const std::uint32_t literal : term)
      (literal % 2 == 0 ? reaction.reactants : reaction.inhibitors).push_back({literal / 2});
  }
  if (!rule.text.empty()) return;
  std::vector<const Reaction*> own;
  for (std::size_t i = first; i < model.reactions.size(); ++i) own.push_back(&model.reactions[i]);
  rule.text = rule_text(own, model.entities.names());
}

engine::Function function_of_producers(const Model& model, const std::vector<ReactionId>& producers,
                                       engine::Functions& functions, const Budget& budget) {
  RuleGraph graph;
  RuleGraph::Ref any = RuleGraph::constant(false);
  for (const ReactionId id : producers) {
    RuleGraph::Term literals;
    for (const Term& term : model.reactions[id].reactants)
      literals.push_back(RuleGraph::literal(term.entity, true));
    for (const Term& term : model.reactions[id].inhibitors)
      literals.push_back(RuleGraph::literal(term.entity, false));
    any = graph.either(any, graph.all_of(literals));
  }
  return graph.function_in(functions, any, budget);
}

}  // namespace

void require_known_rules(const Model& model) {
  if (!model.network || model.network->open_rules.empty()) return;
  const auto& [node, rule] = *model.network->open_rules.begin();
  rule.place.fail(
      fmt::format("'{}' {}, so the file describes a family of networks", model.entities[node],
                  rule.text.empty() ? "has regulators and no rule" : "has an unknown function in its rule"),
      fmt::format(
          "test, phenotypes, check and graph take a family; or choose a rule with " OPTION("rule") " '{} = ...'",
          model.entities[node]));
}

void multiply_out(Model& model, const Budget& budget, LargeRules large) {
  if (!model.network || std::exchange(model.network->has_reactions, true)) return;
  for (const EntityId target : model.network->written_order) {
    const BooleanNetwork::Rule& rule = model.network->rules.at(target);
    if (const auto terms = rule.graph->sum_of_products(rule.root, budget)) {
      add_reactions(model, target, *terms);
    } else if (large == LargeRules::Keep) {
      model.network->large_rules.push_back(target);
    } else {
      rule.place.fail(fmt::format("multiplied out, the rule for '{}' has more than the limit of {} terms",
                                  model.entities[target], grouped(RuleGraph::most_terms)),
                      "give parts of it nodes of their own; only requests that speak of reactions or of "
                      "numbered synchronous attractors need it multiplied out");
    }
  }
  for (const EntityId input : model.network->inputs) {
    model.reactions.push_back(
        {.reactants = {{input}}, .products = {{input}}, .line = model.entity_places[input].line()});
  }
}

void apply_large_rules(const Model& model, const Pool& available, Pool& result) {
  if (!model.network) return;
  for (const EntityId node : model.network->large_rules) {
    const BooleanNetwork::Rule& rule = model.network->rules.at(node);
    const auto is_on = [&](EntityId entity) { return std::optional(available.contains(entity)); };
    if (rule.graph->value_of(rule.root, is_on) == true) result.add(Amount{node});
  }
}

std::vector<EntityId> inputs_of(const Model& model) {
  if (!model.network) return {};
  std::vector<EntityId> inputs = model.network->inputs;
  for (const auto& [node, rule] : model.network->rules) {
    if (rule.graph->entity_at(rule.root) == node) inputs.push_back(node);
  }
  std::ranges::sort(inputs);
  return inputs;
}

std::vector<engine::Function> functions_of(const Model& model, engine::Functions& functions,
                                           const Budget& budget) {
  std::vector<engine::Function> found(model.entity_count());
  if (!model.network) {
    const auto producers = producers_of(model);
    for (EntityId entity = 0; entity < found.size(); ++entity)
      found[entity] = function_of_producers(model, producers[entity], functions, budget);
    return found;
  }
  for (const auto& [node, rule] : model.network->rules)
    found[node] = rule.graph->function_in(functions, rule.root, budget);
  for (const EntityId input : model.network->inputs) found[input] = functions.literal(input);
  return found;
}

}  // namespace microtome::rs
