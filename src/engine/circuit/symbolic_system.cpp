#include "engine/circuit/symbolic_system.hpp"

#include <fmt/core.h>

#include "engine/circuit/variable_order.hpp"
#include "support/text.hpp"

namespace microtome::engine {
namespace {

/// BuDDy recurses once for each variable.
constexpr std::size_t most_bdd_variables = 10'000;
constexpr std::size_t largest_cluster = 10'000;

/// Three-valued simulation: a latch keeps its first value unless some step is found that might change it.
std::vector<std::optional<bool>> constant_nodes(const Circuit& circuit, const Budget& budget) {
  std::vector<std::optional<bool>> values(circuit.size());
  values[0] = false;
  for (const auto& [value, next, start] : circuit.latches()) {
    if (start != Start::Free) values[value.node()] = start == Start::High;
  }
  const auto is = [&](Signal signal, bool value) {
    return values[signal.node()] == (value != signal.is_negated());
  };
  for (bool changed = true; std::exchange(changed, false);) {
    budget.check();
    for (NodeId id = 1; id < circuit.size(); ++id) {
      const Circuit::Node& node = circuit[id];
      if (node.kind != Circuit::Kind::And) continue;
      values[id].reset();
      if (is(node.left, false) || is(node.right, false)) values[id] = false;
      if (is(node.left, true) && is(node.right, true)) values[id] = true;
    }
    for (const auto& [value, next, start] : circuit.latches()) {
      if (!values[value.node()] || is(next, start == Start::High)) continue;
      values[value.node()].reset();
      changed = true;
    }
  }
  return values;
}

std::vector<NodeId> ordered_cone(const Circuit& circuit, const std::vector<Signal>& roots,
                                 const Guidance& guidance, const Budget& budget) {
  std::vector<bool> cone = circuit.cone(roots);
  std::size_t count = 0;
  for (NodeId id = 1; id < circuit.size(); ++id)
    count += cone[id] && circuit[id].kind != Circuit::Kind::And ? 1 : 0;
  if (count > most_bdd_variables) {
    throw LimitReached(fmt::format("BDDs take at most {} state bits and inputs, and this needs {}",
                                   grouped(most_bdd_variables), grouped(count)));
  }
  // No function reads a constant latch, so it goes last and has no say in the order.
  const std::vector<std::optional<bool>> constants = constant_nodes(circuit, budget);
  std::vector<NodeId> last;
  for (const Circuit::Latch& latch : circuit.latches()) {
    if (cone[latch.value.node()] && constants[latch.value.node()])
      cone[last.emplace_back(latch.value.node())] = false;
  }
  std::vector<NodeId> order = variable_order(circuit, cone, guidance.control, budget);
  order.insert(order.end(), last.begin(), last.end());
  return order;
}

}  // namespace

SymbolicSystem::SymbolicSystem(const Circuit& circuit, const std::vector<Signal>& roots, const Guidance& guidance,
                               const Budget& budget, std::uint64_t most_nodes)
    : circuit_(circuit),
      order_(ordered_cone(circuit, roots, guidance, budget)),
      variables_(circuit.size(), -1),
      constants_(constant_nodes(circuit, budget)),
      manager_(2 * order_.size(), budget, most_nodes) {
  std::vector<BddVariable> inputs;
  std::vector<std::pair<BddVariable, BddVariable>> pairs;
  for (std::size_t place = 0; place < order_.size(); ++place) {
    const BddVariable variable = variables_[order_[place]] = static_cast<BddVariable>(2 * place);
    const bool is_latch = circuit[order_[place]].kind == Circuit::Kind::Latch;
    (is_latch ? state_variables_ : inputs).push_back(variable);
    if (is_latch) pairs.emplace_back(variable, variable + 1);
  }
  state_set_ = Bdd::set_of(state_variables_);
  input_set_ = Bdd::set_of(inputs);
  to_next_ = manager_.add_renaming(pairs);
  for (auto& [current, next] : pairs) std::swap(current, next);
  to_current_ = manager_.add_renaming(pairs);

  const Bdd care = assumed(guidance.assumable);
  functions_.clear();
  std::vector<Bdd> parts = clustered_relation(care);
  functions_.clear();
  with_inputs_ = scheduled(parts, true);
  plain_ = scheduled(std::move(parts), false);
}

/// Those that read nothing outside the cone.
Bdd SymbolicSystem::assumed(const std::vector<Signal>& assumable) {
  std::vector<bool> is_known(circuit_.size(), true);
  for (NodeId id = 1; id < circuit_.size(); ++id) {
    const Circuit::Node& node = circuit_[id];
    is_known[id] = node.kind == Circuit::Kind::And ? is_known[node.left.node()] && is_known[node.right.node()]
                                                   : variables_[id] >= 0;
  }
  Bdd care = Bdd::everything();
  for (const Signal signal : assumable) {
    if (!is_known[signal.node()]) continue;
    const Bdd narrower = care & function(signal);
    if (narrower.size() > largest_cluster) break;
    care = narrower;
  }
  return care;
}

/// The remembered functions are those for one `care`.
Bdd SymbolicSystem::function_within(Signal signal, const Bdd& care) {
  functions_.resize(circuit_.size());
  std::vector<NodeId> wanted{signal.node()};
  while (!wanted.empty()) {
    const NodeId id = wanted.back();
    const Circuit::Node& node = circuit_[id];
    if (functions_[id]) {
      wanted.pop_back();
    } else if (constants_[id]) {
      functions_[id] = *constants_[id] ? Bdd::everything() : Bdd();
    } else if (node.kind != Circuit::Kind::And) {
      functions_[id] = Bdd::literal(variables_[id]).constrained(care);
    } else if (!functions_[node.left.node()] || !functions_[node.right.node()]) {
      wanted.insert(wanted.end(), {node.left.node(), node.right.node()});
    } else {
      const Bdd& left = *functions_[node.left.node()];
      const Bdd& right = *functions_[node.right.node()];
      if (node.left.is_negated()) {
        functions_[id] = node.right.is_negated() ? !(left | right) : right - left;
      } else {
        functions_[id] = node.right.is_negated() ? left - right : left & right;
      }
    }
  }
  return signal.is_negated() ? !*functions_[signal.node()] : *functions_[signal.node()];
}

/// Neighbouring latches' equations are joined two by two, for as long as the result stays small.
std::vector<Bdd> SymbolicSystem::clustered_relation(const Bdd& care) {
  std::vector<Bdd> parts{care};
  for (const BddVariable variable : state_variables_) {
    const Signal next = circuit_.latches()[circuit_[order_[variable / 2]].index].next;
    parts.push_back(Bdd::literal(variable + 1).equals(function_within(next, care)));
  }
  for (std::size_t before = SIZE_MAX; parts.size() < before;) {
    before = parts.size();
    std::vector<Bdd> joined;
    for (std::size_t i = 0; i < parts.size(); ++i) {
      joined.push_back(parts[i]);
      if (i + 1 == parts.size()) break;
      const std::size_t apart = parts[i].size() + parts[i + 1].size();
      Bdd both = parts[i] & parts[i + 1];
      if (both.size() > std::max(largest_cluster, apart + apart / 2)) continue;
      joined.back() = std::move(both);
      ++i;
    }
    parts = std::move(joined);
  }

  return parts;
}

SymbolicSystem::Relation SymbolicSystem::scheduled(std::vector<Bdd> parts, bool keeps_inputs) const {
  std::vector<std::size_t> first_reader(2 * order_.size(), SIZE_MAX);
  std::vector<std::size_t> last_reader(2 * order_.size());
  for (std::size_t i = 0; i < parts.size(); ++i) {
    for (const BddVariable variable : parts[i].support()) {
      first_reader[variable] = std::min(first_reader[variable], i);
      last_reader[variable] = i;
    }
  }
  struct Done {
    std::vector<BddVariable> forward;
    std::vector<BddVariable> backward;
    std::vector<BddVariable> local;
  };
  std::vector<Done> done(parts.size());
  for (const NodeId id : order_) {
    const BddVariable variable = variables_[id];
    Done& last = done[last_reader[variable]];
    last.forward.push_back(variable);
    if (circuit_[id].kind == Circuit::Kind::Latch) {
      done[last_reader[variable + 1]].backward.push_back(variable + 1);
    } else {
      last.backward.push_back(variable);
      if (!keeps_inputs && first_reader[variable] == last_reader[variable]) last.local.push_back(variable);
    }
  }
  Relation relation;
  for (std::size_t i = 0; i < parts.size(); ++i) {
    relation.push_back({parts[i].exists(Bdd::set_of(done[i].local)), Bdd::set_of(done[i].forward),
                        Bdd::set_of(done[i].backward)});
  }
  return relation;
}

Bdd SymbolicSystem::initial() const {
  Bdd states = Bdd::everything();
  for (std::size_t i = state_variables_.size(); i-- > 0;) {
    const Start start = circuit_.latches()[circuit_[order_[state_variables_[i] / 2]].index].start;
    if (start != Start::Free) states &= Bdd::literal(state_variables_[i], start == Start::High);
  }
  return states;
}

Bdd SymbolicSystem::alike(const Bdd& states, const std::vector<Signal>& latches) const {
  std::vector<BddVariable> seen;
  seen.reserve(latches.size());
  for (const Signal latch : latches) seen.push_back(variables_[latch.node()]);
  return states.exists(state_set_.exists(Bdd::set_of(std::move(seen))));
}

Bdd SymbolicSystem::after(const Bdd& states, const Bdd& allowed) const {
  Bdd image = states & allowed;
  for (const Cluster& cluster : allowed == Bdd::everything() ? plain_ : with_inputs_) {
    image = image.and_exists(cluster.relation, cluster.done_forward);
  }
  return manager_.renamed(image, to_current_);
}

Bdd SymbolicSystem::before(const Bdd& states, const Bdd& allowed) const {
  Bdd image = manager_.renamed(states, to_next_) & allowed;
  for (const Cluster& cluster : allowed == Bdd::everything() ? plain_ : with_inputs_) {
    image = image.and_exists(cluster.relation, cluster.done_backward);
  }
  return image;
}

const Bdd& SymbolicSystem::reachable() {
  if (reachable_) return *reachable_;
  Bdd reached = initial();
  for (Bdd frontier = reached; !frontier.empty(); reached |= frontier) {
    frontier = after(frontier.size() < reached.size() ? frontier : reached) - reached;
  }
  return reachable_.emplace(std::move(reached));
}

Bdd SymbolicSystem::until(const Bdd& through, Bdd goal, const Bdd& allowed) const {
  for (Bdd frontier = goal; !frontier.empty(); goal |= frontier) {
    frontier = (before(frontier.size() < goal.size() ? frontier : goal, allowed) & through) - goal;
  }
  return goal;
}

std::vector<Bdd> SymbolicSystem::layers(const Bdd& from, const Bdd& through, const Bdd& goal, const Bdd& allowed,
                                        const std::function<void(std::size_t)>& on_layer) const {
  std::vector<Bdd> found{from};
  for (Bdd reached = from; (found.back() & goal).empty(); reached |= found.back()) {
    if (on_layer) on_layer(found.size());
    Bdd next = (after(found.back(), allowed) & (through | goal)) - reached;
    if (next.empty()) break;
    found.push_back(std::move(next));
  }
  return found;
}

void SymbolicSystem::follow(Walk& walk, const std::vector<Bdd>& layers, const Bdd& goal,
                            const Bdd& allowed) const {
  std::vector<Bdd> states(layers.size());
  states.back() = (layers.back() & goal).pick(state_set_);
  for (std::size_t i = layers.size() - 1; i-- > 0;) {
    states[i] = (before(states[i + 1], allowed) & layers[i]).pick(state_set_);
  }
  if (walk.states.empty()) walk.states.push_back(states[0]);
  for (std::size_t i = 1; i < states.size(); ++i) step_into(walk, states[i], allowed);
}

void SymbolicSystem::step_into(Walk& walk, const Bdd& states, const Bdd& allowed) const {
  const Bdd next = (after(walk.states.back(), allowed) & states).pick(state_set_);
  Bdd step = walk.states.back() & manager_.renamed(next, to_next_) & allowed;
  for (const Cluster& cluster : with_inputs_) step &= cluster.relation;
  ensure(!step.empty(), "a symbolic walk has a next step");
  Bits& inputs = walk.inputs.emplace_back(circuit_.inputs().size());
  for (const BddVariable variable : step.pick(input_set_).true_variables()) {
    const Circuit::Node& node = circuit_[order_[variable / 2]];
    if (node.kind == Circuit::Kind::Input) inputs[node.index] = true;
  }
  walk.states.push_back(next);
}

void SymbolicSystem::loop_within(Walk& walk, const Bdd& states, const Bdd& allowed,
                                 const std::vector<Bdd>& recurring) const {
  // A try that cannot come back has gone down to a later strong component, so one of them succeeds.
  while (!walk.loop_start) {
    const std::size_t start = walk.inputs.size();
    for (const Bdd& condition : recurring) {
      const Bdd sources = before(states, allowed & condition) & states;
      follow(walk, layers(walk.states.back(), states, sources, allowed), sources, allowed);
      step_into(walk, states, allowed & condition);
    }
    const Bdd loop_entry = walk.states[start];
    const std::vector<Bdd> way_back = layers(walk.states.back(), states, loop_entry, allowed);
    if ((way_back.back() & loop_entry).empty()) continue;
    follow(walk, way_back, loop_entry, allowed);
    walk.loop_start = start;
  }
}

Bits SymbolicSystem::example(const Bdd& states) const {
  Bits state;
  for (const Circuit::Latch& latch : circuit_.latches()) {
    state.push_back(variables_[latch.value.node()] < 0 && latch.start == Start::High);
  }
  for (const BddVariable variable : states.pick(state_set_).true_variables()) {
    state[circuit_[order_[variable / 2]].index] = true;
  }
  return state;
}

Stimulus SymbolicSystem::stimulus(const Walk& walk) const {
  return {example(walk.states[0]), walk.inputs, walk.loop_start};
}

std::optional<Stimulus> find_run(SymbolicSystem& system, const Goal& goal,
                                 const std::function<void(std::size_t)>& on_cleared) {
  const Bdd all = Bdd::everything();
  SymbolicSystem::Walk walk;
  if (!goal.is_endless()) {
    const Bdd last_step = system.function(goal.reached);
    const Bdd sources = system.where_possible(last_step);
    const std::vector<Bdd> layers = system.layers(system.initial(), all, sources, all, on_cleared);
    if ((layers.back() & sources).empty()) return std::nullopt;
    system.follow(walk, layers, sources, all);
    system.step_into(walk, all, last_step);
    return system.stimulus(walk);
  }

  // Emerson and Lei's fixed point: the states from which every signal can come again and again.
  std::vector<Bdd> recurring;
  for (const Signal signal : goal.recurring) recurring.push_back(system.function(signal));
  Bdd fair = system.reachable();
  for (Bdd last; fair != last;) {
    last = fair;
    for (const Bdd& condition : recurring) fair = system.until(fair, fair & system.before(fair, condition));
  }
  if (fair.empty()) return std::nullopt;
  system.follow(walk, {system.initial()}, fair, all);
  system.loop_within(walk, fair, all, recurring);
  return system.stimulus(walk);
}

}  // namespace microtome::engine
