#include "boolean/traps/encoding.hpp"

namespace microtome::boolean {

using engine::Literal;

TrapSpaceSolver::TrapSpaceSolver(const Functions& functions, const Subnetwork& rules, const Budget& budget)
    : SatSolver(budget), functions_(functions), first_(truth + 1) {
  for (const Rule& rule : rules) {
    nodes_.push_back(rule.node);
    const Literal off = variable();
    add({-off, -variable()});
  }
  for (const Rule& rule : rules) {
    for (const bool on : {false, true}) add({-has({rule.node, on}), is_always(rule.function, on)});
  }
}

Literal TrapSpaceSolver::has(Fact fact) const {
  const auto place = std::ranges::lower_bound(nodes_, fact.node);
  if (place == nodes_.end() || *place != fact.node) return -truth;
  return first_ + 2 * static_cast<int>(place - nodes_.begin()) + (fact.on ? 1 : 0);
}

Literal TrapSpaceSolver::is_always(Function function, bool value) {
  if (Functions::is_constant(function)) return function == Functions::constant(value) ? truth : -truth;
  const auto [node, low, high, mask] = functions_[function];
  if (Functions::is_constant(low) && Functions::is_constant(high))
    return has({node, high == Functions::constant(value)});
  const std::uint64_t key = 2 * std::uint64_t{function} + (value ? 1 : 0);
  if (const auto known = encoded_.find(key); known != encoded_.end()) return known->second;
  const Literal literal = variable();
  const Literal by_low = is_always(low, value);
  const Literal by_high = is_always(high, value);
  if (by_low != truth) add({-literal, has({node, true}), by_low});
  if (by_high != truth) add({-literal, has({node, false}), by_high});
  return encoded_[key] = literal;
}

std::pair<Facts, Facts> TrapSpaceSolver::solution() const {
  std::pair<Facts, Facts> facts;
  Literal literal = first_;
  for (const Node node : nodes_) {
    for (const bool on : {false, true}) (value(literal++) ? facts.first : facts.second).push_back({node, on});
  }
  return facts;
}

StateSolver::StateSolver(const Functions& functions, const Subnetwork& rules, const Space& retained,
                         const Budget& budget)
    : SatSolver(budget), functions_(functions), variables_(retained.size()) {
  for (const Rule& rule : rules) variables_[rule.node] = variable();
  for (const Rule& rule : rules) {
    const Literal next = literal_of(rule.function);
    if (retained[rule.node] != Value::On) add({-variables_[rule.node], next});
    if (retained[rule.node] != Value::Off) add({variables_[rule.node], -next});
  }
}

Literal StateSolver::literal_of(Function function) {
  if (Functions::is_constant(function)) return function == 1 ? truth : -truth;
  if (const auto known = encoded_.find(function); known != encoded_.end()) return known->second;
  const Literal test = variables_[functions_[function].variable];
  const Literal low = literal_of(functions_[function].low);
  const Literal high = literal_of(functions_[function].high);
  if (low == -truth) return encoded_[function] = both(test, high);
  if (high == -truth) return encoded_[function] = both(-test, low);
  if (low == truth) return encoded_[function] = either(-test, high);
  if (high == truth) return encoded_[function] = either(test, low);
  const Literal choice = variable();
  add({-test, -high, choice});
  add({-test, high, -choice});
  add({test, -low, choice});
  add({test, low, -choice});
  return encoded_[function] = choice;
}

std::optional<Space> StateSolver::next() {
  if (!solve()) return std::nullopt;
  Space state(variables_.size());
  for (Node node = 0; node < state.size(); ++node)
    state[node] = value_of(variables_[node] != 0 && value(variables_[node]));
  return state;
}

void StateSolver::exclude(std::span<const Fact> facts) {
  std::vector<Literal> clause;
  for (const auto [node, on] : facts) {
    if (variables_[node] != 0) clause.push_back(on ? -variables_[node] : variables_[node]);
  }
  add(clause);
}

}  // namespace microtome::boolean
