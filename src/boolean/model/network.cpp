#include "boolean/model/network.hpp"

#include <bit>

#include "rs/long_run/attractors.hpp"
#include "rs/model/levels.hpp"
#include "rs/model/rules.hpp"

namespace microtome::boolean {
namespace {

void require_plain(const rs::Model& model) {
  if (!rs::is_plain(model)) throw InputError("this needs a Boolean network, which has no delays or levels");
  if (std::ranges::any_of(model.reactions, &rs::Reaction::uncertain))
    throw InputError("this needs a Boolean network, which has no reaction that is marked 'maybe'");
  if (model.entity_count() == 0) throw InputError("this network has no nodes");
}

/// Every rule sees as present what the context supplies at every step.
void build_in_context(const rs::Model& model, Network& network) {
  const auto supplied = rs::constant_context(model);
  if (!supplied) {
    throw InputError("this needs the same context at every step",
                     "give one, as in " OPTION("context") " '{a, b}'");
  }
  for (const rs::Amount amount : *supplied) {
    if (model.is_knocked_out(amount.entity)) continue;
    for (Function& rule : network.wild_type) rule = network.functions.restricted(rule, {amount.entity, true});
  }
}

}  // namespace

Function function_of(const logic::Formula& assertion, const rs::Model& model, Functions& functions,
                     const Budget& budget) {
  using logic::Op;
  const auto operand = [&](std::size_t i) { return function_of(assertion.operands[i], model, functions, budget); };
  if (assertion.op == Op::Not) return functions.negation(operand(0));
  if (assertion.op == Op::Implies) {
    const Function premise = operand(0);
    return functions.either(functions.negation(premise), operand(1), budget);
  }
  Function whole = Functions::constant(assertion.op != Op::False && assertion.op != Op::Or);
  if (assertion.op == Op::Atom) {
    const rs::Atom& atom = model.atoms[assertion.atom];
    if (atom.kind != rs::Atom::Kind::Includes)
      throw InputError("here an assertion can only ask which nodes are on");
    for (const rs::Amount amount : atom.amounts)
      whole = functions.both(whole, amount.level == 1 ? functions.literal(amount.entity) : 0, budget);
  }
  for (std::size_t i = 0; i < assertion.operands.size(); ++i) {
    const Function next = operand(i);
    whole = assertion.op == Op::And ? functions.both(whole, next, budget) : functions.either(whole, next, budget);
  }
  return whole;
}

std::vector<Node> Network::open_inputs() const {
  std::vector<Node> open;
  for (Node node = 0; node < size(); ++node) {
    if (is_input(node) && !Functions::is_constant(rules[node])) open.push_back(node);
  }
  return open;
}

Network network_of(const rs::Model& model, const Budget& budget) {
  require_plain(model);
  Network network;
  Functions& functions = network.functions;
  network.wild_type = rs::functions_of(model, functions, budget);
  build_in_context(model, network);
  for (Node node = 0; node < model.entity_count(); ++node)
    network.keeps_its_value.push_back(network.wild_type[node] == functions.literal(node));
  // An input at a level without the one below stands for no state of the model, so it must not last.
  const rs::Levels levels(model);
  for (const auto& [higher, lower] : levels.steps()) {
    if (network.is_input(higher))
      network.wild_type[higher] = functions.decide(lower, 0, functions.literal(higher));
  }
  network.rules = network.wild_type;
  for (const Node node : model.knocked_out) network.rules[node] = Functions::constant(false);
  for (const Node node : model.forced) network.rules[node] = Functions::constant(true);
  for (const Function rule : network.rules)
    network.is_held.push_back(Functions::is_constant(rule) && model.is_held(network.is_held.size()));
  return network;
}

Node add_observer(Network& network, const rs::Model& model, const logic::Formula& assertion,
                  const Budget& budget) {
  return add_observer(network, function_of(assertion, model, network.functions, budget));
}

Node add_observer(Network& network, Function assertion) {
  network.rules.push_back(assertion);
  network.wild_type.push_back(network.rules.back());
  network.keeps_its_value.push_back(false);
  network.is_held.push_back(false);
  return static_cast<Node>(network.size() - 1);
}

std::vector<Function> holding(std::vector<Function> rules, std::span<const Fact> facts) {
  for (const auto [node, on] : facts) rules[node] = Functions::constant(on);
  return rules;
}

Facts facts_of(const rs::Model& model, const rs::Changes& changes) {
  using Kind = rs::Change::Kind;
  Facts facts;
  for (const auto [kind, node] : rs::with_implied(rs::Levels(model), changes)) {
    if (!model.is_held(node)) facts.push_back({node, kind == Kind::Force || kind == Kind::Supply});
  }
  return facts;
}

Space initial_state_of(const rs::Model& model, std::size_t size) {
  Space state(size, Value::Off);
  for (const rs::Amount amount : rs::initial_state(model).result.amounts()) state[amount.entity] = Value::On;
  return state;
}

Facts facts_in(const Space& space) {
  Facts facts;
  for (Node node = 0; node < space.size(); ++node) {
    if (space[node] != Value::Free) facts.push_back({node, space[node] == Value::On});
  }
  return facts;
}

Space space_of(std::span<const Fact> facts, std::size_t size) {
  Space space(size, Value::Free);
  for (const auto [node, on] : facts) space[node] = value_of(on);
  return space;
}

bool holds_in(const Space& space, std::span<const Fact> facts) {
  return std::ranges::all_of(facts, [&](Fact fact) { return space[fact.node] == value_of(fact.on); });
}

bool is_trap_space(Functions& functions, std::span<const Function> rules, const Space& space) {
  for (Node node = 0; node < rules.size(); ++node) {
    if (space[node] != Value::Free && functions.value_in(rules[node], space) != space[node]) return false;
  }
  return true;
}

Space smallest_trap_space(Functions& functions, std::span<const Function> rules, Space space) {
  for (bool grew = true; std::exchange(grew, false);) {
    for (Node node = 0; node < rules.size(); ++node) {
      if (space[node] == Value::Free || functions.value_in(rules[node], space) == space[node]) continue;
      space[node] = Value::Free;
      grew = true;
    }
  }
  return space;
}

Space successor(const Functions& functions, std::span<const Function> rules, const Space& state) {
  Space next(state.size());
  for (Node node = 0; node < rules.size(); ++node) next[node] = value_of(functions.evaluate(rules[node], state));
  return next;
}

// Brent's method compares each state with the one that was saved at the latest power of two.
std::vector<Space> cycle_after(const Functions& functions, std::span<const Function> rules, Space state,
                               const Budget& budget) {
  Space saved = state;
  for (std::uint64_t steps = 1; (state = successor(functions, rules, state)) != saved; ++steps) {
    budget.poll({"steps towards a cycle", steps});
    if (std::has_single_bit(steps)) saved = state;
  }
  std::vector<Space> cycle{saved};
  while ((state = successor(functions, rules, state)) != saved) {
    budget.poll({"states of a cycle", cycle.size()});
    cycle.push_back(state);
  }
  std::ranges::rotate(cycle, std::ranges::min_element(cycle));
  return cycle;
}

Space span_of(std::span<const Space> states) {
  Space space = states[0];
  for (const Space& state : states) {
    for (Node node = 0; node < space.size(); ++node) {
      if (state[node] != space[node]) space[node] = Value::Free;
    }
  }
  return space;
}

Facts causes_of(Functions& functions, Function function, Space& space, std::span<const Node> unwanted) {
  std::vector<Node> order = functions.support(function);
  auto next = order.begin();
  for (const Node node : unwanted) next = std::partition(next, order.end(), [&](Node one) { return one == node; });
  Facts causes;
  Facts dropped;
  for (const Node node : order) {
    if (space[node] == Value::Free) continue;
    const Fact fact{node, std::exchange(space[node], Value::Free) == Value::On};
    const bool is_needed = functions.value_in(function, space) == Value::Free;
    if (is_needed) space[node] = value_of(fact.on);
    (is_needed ? causes : dropped).push_back(fact);
  }
  for (const auto [node, on] : dropped) space[node] = value_of(on);
  return causes;
}

}  // namespace microtome::boolean
