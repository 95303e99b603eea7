#include "boolean/attractors/walker.hpp"

#include <array>

namespace microtome::boolean {

Walker::Walker(Functions& functions, const Subnetwork& rules, std::size_t nodes, const Budget& budget)
    : functions_(functions),
      rules_(rules),
      budget_(budget),
      rule_of_(nodes),
      goal_(nodes, Value::Free),
      wishes_(nodes, Value::Free),
      has_switched_(nodes) {
  for (const Rule& rule : rules) rule_of_[rule.node] = rule.function;
}

void Walker::start_at(Space state) {
  state_ = std::move(state);
  path_.clear();
}

bool Walker::walk(std::size_t sweeps, std::uint64_t reluctance) {
  budget_.check();
  for (std::size_t left = sweeps * rules_.size(); left > 0 && missing_ != 0; --left) {
    const std::uint64_t bits = random_.bits();
    const auto place = static_cast<std::uint32_t>((bits >> 32) * rules_.size() >> 32);
    const Node node = rules_[place].node;
    const Value next = value_of(functions_.evaluate(rules_[place].function, state_));
    const bool switches = next != state_[node];
    if (switches && wishes_[node] == state_[node] && (reluctance == 0 || bits % reluctance != 0)) continue;
    path_.push_back({place, switches});
    if (!switches) continue;
    state_[node] = next;
    has_switched_[node] = 1;
    if (goal_[node] != Value::Free) missing_ += goal_[node] == next ? -1 : 1;
  }
  return missing_ == 0;
}

void Walker::wander(std::size_t sweeps) {
  walk(sweeps, 1);
}

void Walker::settle(const Facts& retained) {
  constexpr std::size_t sweeps = 60;
  wander(sweeps);
  wishes_ = space_of(retained, state_.size());
  walk(sweeps, 0);
  std::ranges::fill(wishes_, Value::Free);
}

// A node that needs many regulators at once would hardly ever switch by chance. So one way through its rule is
// chosen, and each regulator on it is wished for in turn, and then waits for the others.
void Walker::wish_for(Fact fact) {
  Facts unmet{fact};
  wishes_[fact.node] = value_of(fact.on);
  for (std::size_t i = 0; i < unmet.size(); ++i) {
    const Function wrong = Functions::constant(!unmet[i].on);
    for (Function rest = rule_of_[unmet[i].node]; !Functions::is_constant(rest);) {
      const auto [node, low, high, mask] = functions_[rest];
      const Value preferred = wishes_[node] != Value::Free ? wishes_[node] : state_[node];
      const bool keeps = random_.below(wishes_[node] != Value::Free ? 8 : 2) != 0;
      const bool on = low == wrong || (high != wrong && keeps == (preferred == Value::On));
      rest = on ? high : low;
      if (wishes_[node] == value_of(on) || node == fact.node) continue;
      const bool is_new = std::exchange(wishes_[node], value_of(on)) == Value::Free;
      if (state_[node] != wishes_[node] && (is_new || unmet.size() < rules_.size())) unmet.push_back({node, on});
    }
  }
}

bool Walker::reach(const Facts& goal, const Facts& aims, std::size_t attempts) {
  // No one degree of steering suits every network, so the attempts go through several.
  constexpr std::array<std::uint64_t, 5> reluctances{0, 1, 32, 0, 6};
  constexpr std::size_t sweeps = 12;
  for (const auto [node, on] : goal) goal_[node] = value_of(on);
  missing_ = std::ranges::count_if(goal, [&](Fact fact) { return state_[fact.node] != goal_[fact.node]; });
  for (std::size_t attempt = 0; attempt < attempts && missing_ != 0; ++attempt) {
    Facts unmet;
    for (const Fact aim : aims) {
      wishes_[aim.node] = value_of(aim.on);
      if (state_[aim.node] != wishes_[aim.node]) unmet.push_back(aim);
    }
    if (attempt % 2 == 0 && attempt > 0 && !unmet.empty()) wish_for(unmet[random_.below(unmet.size())]);
    walk(sweeps, reluctances[attempt % reluctances.size()]);
    std::ranges::fill(wishes_, Value::Free);
  }
  for (const Fact fact : goal) goal_[fact.node] = Value::Free;
  return std::exchange(missing_, -1) == 0;
}

// Going backwards, an update of a needed node replaces it by the regulators that decided its value. An update that
// switched nothing may be left out of the path, so it is used only where it does not add to what is needed.
Facts Walker::generalise(const Facts& goal) {
  Space state = state_;
  Space needed = space_of(goal, state.size());
  std::vector<Node> spare;
  for (auto update = path_.rbegin(); update != path_.rend(); ++update) {
    const auto [node, function, role] = rules_[update->place];
    if (update->switches) state[node] = value_of(state[node] == Value::Off);
    if (needed[node] == Value::Free) continue;
    const Value before = std::exchange(needed[node], Value::Free);
    spare.clear();
    for (const Node regulator : functions_.support(function)) {
      if (needed[regulator] == Value::Free) spare.push_back(regulator);
    }
    const Facts causes = spare.empty() ? Facts() : causes_of(functions_, function, state, spare);
    const auto is_new = [&](Fact cause) { return needed[cause.node] == Value::Free; };
    if (!update->switches && std::ranges::count_if(causes, is_new) > 1) {
      needed[node] = before;
      continue;
    }
    for (const auto [cause, on] : causes) needed[cause] = value_of(on);
  }
  return facts_in(needed);
}

}  // namespace microtome::boolean
