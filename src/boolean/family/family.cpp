#include "boolean/family/family.hpp"

#include <fmt/core.h>

#include <ranges>

#include "boolean/data/judge.hpp"
#include "boolean/formats/rule_reader.hpp"
#include "support/sorted.hpp"
#include "support/text.hpp"

namespace microtome::boolean {
namespace {

/// An irredundant sum of prime implicants.
std::vector<Facts> terms_of(Function function, Functions& functions, std::size_t nodes, const Budget& budget) {
  std::vector<Facts> terms;
  const auto rest_of = [&](std::size_t skipped) {
    Function rest = function;
    for (std::size_t i = 0; i < terms.size(); ++i) {
      if (i != skipped)
        rest = functions.both(rest, functions.negation(conjunction_of(terms[i], functions)), budget);
    }
    return rest;
  };
  for (Function rest = function; rest != 0; rest = rest_of(SIZE_MAX)) {
    Space space(nodes, Value::Free);
    for (Function at = rest; at != 1;) {
      const Functions::Decision decision = functions[at];
      space[decision.variable] = value_of(decision.high != 0);
      at = decision.high != 0 ? decision.high : decision.low;
    }
    terms.push_back(causes_of(functions, function, space));
  }
  for (std::size_t i = terms.size(); i-- > 0;) {
    if (rest_of(i) == 0) terms.erase(terms.begin() + static_cast<std::ptrdiff_t>(i));
  }
  return terms;
}

/// The open nodes, each after its regulators as far as feedback allows, and with the nodes of one pathway
/// together. Both the search and the diagrams stay small in this order.
std::vector<Node> open_nodes_in_order(const rs::Model& model) {
  const rs::BooleanNetwork& network = *model.network;
  const auto regulators_of = [&](Node node) {
    std::vector<Node> nodes = network.open_rules.contains(node) ? network.open_rules.at(node).graph->entities()
                              : network.rules.contains(node)    ? network.rules.at(node).graph->entities()
                                                                : std::vector<Node>();
    std::erase_if(nodes, [](Node read) { return read >= rs::BooleanNetwork::first_unknown; });
    return nodes;
  };
  std::vector<Node> order;
  std::vector<bool> is_met(model.entity_count());
  // An entry is a node, and whether its regulators have been dealt with.
  std::vector<std::pair<Node, bool>> waiting;
  for (Node node = model.entity_count(); node-- > 0;) waiting.emplace_back(node, false);
  while (!waiting.empty()) {
    const auto [node, is_due] = waiting.back();
    waiting.pop_back();
    if (is_due && network.open_rules.contains(node)) order.push_back(node);
    if (is_met[node]) continue;
    is_met[node] = true;
    waiting.emplace_back(node, true);
    for (const Node regulator : regulators_of(node)) waiting.emplace_back(regulator, false);
  }
  return order;
}

}  // namespace

Family::Family(const rs::Model& model, bool edges_are_optional, std::span<const Case> cases, Update update,
               const Budget& budget)
    : model_(model), budget_(budget) {
  Network network = network_without_context(model, budget);
  observers_.emplace(network, model, cases);
  rules_ = network.rules;
  first_unknown_ = network.size();
  search_.emplace(std::move(network), update, observers_->nodes(), budget);
  constexpr rs::EntityId first_in_graph = rs::BooleanNetwork::first_unknown;
  const std::vector<Node> order = open_nodes_in_order(model);
  std::map<rs::EntityId, engine::Variable> variables;
  for (const Node node : order) {
    for (const rs::EntityId read : model.network->open_rules.at(node).graph->entities()) {
      if (read >= first_in_graph) variables.try_emplace(read, first_unknown_ + variables.size());
    }
  }
  // The later unknowns lie deeper in a diagram, so a conjunction that starts with them copies nothing.
  for (const Node node : order | std::views::reverse) {
    const rs::BooleanNetwork::OpenRule& open = model.network->open_rules.at(node);
    const Function rule = open.graph->fold(
        open.root, Functions::constant(false),
        [&](rs::EntityId read) { return functions().literal(read < first_in_graph ? read : variables.at(read)); },
        [&](Function left, Function right) { return functions().both(left, right, budget); },
        [&](Function operand) { return functions().negation(operand); });
    Completions allowed = Functions::constant(true);
    for (const rs::BooleanNetwork::Regulation& regulation : open.regulations)
      allowed = common(allowed, allowed_by(rule, regulation, edges_are_optional));
    all_ = common(allowed, all_);
    if (all_ == 0)
      open.place.fail(fmt::format("no rule for '{}' fits its regulations", model.entities[node]),
                      "a regulator must have an effect, and of its sign, unless its arrow ends in '?'");
    open_[node] = {rule, allowed};
    if (!model.is_held(node)) rules_[node] = rule;
    std::ranges::copy(unknowns_in(rule), std::back_inserter(unknowns_));
  }
  sort_unique(unknowns_);
}

Completions Family::allowed_by(Function rule, const rs::BooleanNetwork::Regulation& regulation, bool may_be_idle) {
  const Unknowns unknowns = unknowns_in(rule);
  const Function off = functions().restricted(rule, {regulation.from, false});
  const Function on = functions().restricted(rule, {regulation.from, true});
  const Completions raises = projected(common(on, functions().negation(off)), unknowns);
  const Completions lowers = projected(common(off, functions().negation(on)), unknowns);
  const Completions acts =
      regulation.is_essential && !may_be_idle ? functions().either(raises, lowers, budget_) : 1;
  if (regulation.sign == Sign::Both) return acts;
  return common(acts, functions().negation(regulation.sign == Sign::Positive ? lowers : raises));
}

Function Family::projected(Function function, const Unknowns& kept) {
  std::unordered_map<Function, Function> known{{0, 0}, {1, 1}};
  const std::function<Function(Function)> project = [&](Function at) {
    if (const auto found = known.find(at); found != known.end()) return found->second;
    const Functions::Decision decision = functions()[at];
    const Function low = project(decision.low);
    const Function high = project(decision.high);
    return known[at] = std::ranges::binary_search(kept, decision.variable)
                           ? functions().decide(decision.variable, low, high)
                           : functions().either(low, high, budget_);
  };
  return project(function);
}

Family::Unknowns Family::unknowns_in(Function rule) {
  const std::vector<engine::Variable>& read = functions().support(rule);
  return {std::ranges::lower_bound(read, first_unknown_), read.end()};
}

Family::Unknowns Family::unknowns_of(std::span<const Node> nodes) {
  Unknowns unknowns;
  for (const Node node : nodes) std::ranges::copy(unknowns_in(open_.at(node).first), std::back_inserter(unknowns));
  sort_unique(unknowns);
  return unknowns;
}

mpz_class Family::count(Function function, const Unknowns& unknowns) {
  // Each decision halves the assignments to all the unknowns that either branch has.
  std::unordered_map<Function, mpz_class> known{{0, 0}, {1, mpz_class(1) << unknowns.size()}};
  const std::function<mpz_class(Function)> members = [&](Function at) -> mpz_class {
    if (const auto found = known.find(at); found != known.end()) return found->second;
    const mpz_class sum = members(functions()[at].low) + members(functions()[at].high);
    return known[at] = sum / 2;
  };
  return members(function);
}

bool Family::for_each_choice(Function set, std::span<const engine::Variable> unknowns, Facts& chosen,
                             const std::function<bool(const Facts&)>& visit) {
  if (set == 0) return true;
  if (unknowns.empty()) return visit(chosen);
  for (const bool value : {false, true}) {
    const Functions::Decision top = functions()[set];
    chosen.push_back({unknowns[0], value});
    const bool goes_on = for_each_choice(top.variable != unknowns[0] ? set
                                         : value                     ? top.high
                                                                     : top.low,
                                         unknowns.subspan(1), chosen, visit);
    chosen.pop_back();
    if (!goes_on) return false;
  }
  return true;
}

Function Family::with(Function function, const Facts& facts) {
  for (const Fact fact : facts) function = functions().restricted(function, fact);
  return function;
}

mpz_class Family::count_rules(Node node, Completions completions) {
  const Unknowns own = unknowns_of({&node, 1});
  return count(projected(completions, own), own);
}

std::vector<std::string> Family::rules_of(Node node, Completions completions, std::size_t most) {
  const Unknowns own = unknowns_of({&node, 1});
  std::vector<std::string> texts;
  Facts chosen;
  for_each_choice(projected(completions, own), own, chosen, [&](const Facts& choice) {
    const std::vector<Facts> terms =
        terms_of(with(open_.at(node).first, choice), functions(), first_unknown_, budget_);
    const auto text_of = [&](const Facts& term) {
      const std::string text = join(
          texts_of(term,
                   [&](Fact fact) { return (fact.on ? "" : "!") + name_in_rule(model_.entities[fact.node]); }),
          " & ");
      return term.empty() ? "1" : term.size() > 1 && terms.size() > 1 ? "(" + text + ")" : text;
    };
    texts.push_back(terms.empty() ? "0" : join(texts_of(terms, text_of), " | "));
    return texts.size() < most;
  });
  return texts;
}

std::vector<Node> Family::open_nodes_upstream_of(std::vector<Node> nodes) {
  std::vector<bool> is_met(first_unknown_);
  std::vector<Node> open;
  while (!nodes.empty()) {
    const Node node = nodes.back();
    nodes.pop_back();
    if (node >= first_unknown_ || is_met[node]) continue;
    is_met[node] = true;
    if (open_.contains(node) && !model_.is_held(node)) open.push_back(node);
    std::ranges::copy(functions().support(rules_[node]), std::back_inserter(nodes));
  }
  return open;
}

void Family::for_each_network(std::span<const Node> nodes, Completions within, std::size_t most,
                              const std::function<void(rs::Model, Completions)>& visit) {
  const Unknowns unknowns = unknowns_of(nodes);
  const Function choices = projected(within, unknowns);
  if (const mpz_class ways = count(choices, unknowns); ways > most)
    throw LimitReached(fmt::format(
        "the rules that bear on this can be completed in more than the limit of {} ways; narrow them with " OPTION(
            "cases") " or " OPTION("rule"),
        grouped(most)));
  Facts chosen;
  for_each_choice(choices, unknowns, chosen, [&](const Facts& choice) {
    rs::Model model = model_;
    for (const auto& [node, open] : std::exchange(model.network->open_rules, {})) {
      rs::RuleGraph graph;
      rs::BooleanNetwork::Rule rule{
          .line = open.line, .place = open.place, .root = rs::RuleGraph::constant(false)};
      const Function function = std::ranges::count(nodes, node) > 0 ? with(open_.at(node).first, choice) : 0;
      for (const Facts& term : terms_of(function, functions(), first_unknown_, budget_)) {
        rs::RuleGraph::Term literals;
        for (const auto [regulator, on] : term) literals.push_back(rs::RuleGraph::literal(regulator, on));
        rule.root = graph.either(rule.root, graph.all_of(literals));
      }
      rule.graph = std::make_shared<const rs::RuleGraph>(std::move(graph));
      model.network->rules[node] = std::move(rule);
      model.network->written_order.push_back(node);
    }
    visit(std::move(model), common(within, conjunction_of(choice, functions())));
    return true;
  });
}

}  // namespace microtome::boolean
