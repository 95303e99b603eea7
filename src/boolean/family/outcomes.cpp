// The attractors of all completions at once. What an experiment holds settles most nodes, and a node whose
// regulators have settled depends on one unknown alone. So the search branches on few unknowns at a time, and
// meets the same remaining network again and again. Only feedback makes it try whole rules.
#include "boolean/data/judge.hpp"
#include "boolean/family/family.hpp"

namespace microtome::boolean {

/// Puts in every constant, and blanks the rules that cannot affect an observer.
void Family::simplify(std::vector<Function>& rules) {
  Space fixed(first_unknown_ + model_.network->unknowns, Value::Free);
  for (std::uint64_t news = 1; news != 0;) {
    news = 0;
    for (Node node = 0; node < rules.size(); ++node) {
      if (fixed[node] != Value::Free || !Functions::is_constant(rules[node])) continue;
      fixed[node] = value_of(rules[node] == 1);
      news |= Functions::mask_of(node);
    }
    for (Function& rule : rules) rule = functions().restricted(rule, fixed, news);
  }
  std::vector<Function> kept(rules.size(), 0);
  for (std::vector<Node> waiting = observers_->nodes(); !waiting.empty();) {
    const Node node = waiting.back();
    waiting.pop_back();
    if (node >= first_unknown_ || std::exchange(kept[node], rules[node]) == rules[node]) continue;
    std::ranges::copy(functions().support(rules[node]), std::back_inserter(waiting));
  }
  rules = std::move(kept);
}

Family::Outcomes Family::branch(const std::vector<Function>& rules) {
  std::optional<Node> simplest;
  Unknowns unknowns;
  for (const auto& [node, open] : open_) {
    Unknowns own = unknowns_in(rules[node]);
    if (own.empty() || (simplest && std::pair(own.size(), own[0]) >= std::pair(unknowns.size(), unknowns[0])))
      continue;
    simplest = node;
    unknowns = std::move(own);
  }
  Outcomes outcomes;
  if (!simplest) {
    for (const auto& [values, count] : search_->tally(rules)) outcomes[values] = Functions::constant(true);
    return outcomes;
  }
  const auto add = [&](const Outcomes& found, Completions within) {
    for (const auto& [values, completions] : found)
      outcomes[values] = functions().either(outcomes[values], common(within, completions), budget_);
  };
  for (Node input = 0; input < rules.size(); ++input) {
    if (!search_->network().is_input(input) || Functions::is_constant(rules[input]) ||
        rules[input] != functions().literal(input))
      continue;
    for (const bool value : {false, true})
      add(outcomes_of(holding(rules, Facts{{input, value}})), Functions::constant(true));
    return outcomes;
  }
  Facts chosen;
  for_each_choice(projected(open_.at(*simplest).second, unknowns), unknowns, chosen, [&](const Facts& choice) {
    std::vector<Function> chosen_rules = rules;
    for (const auto& [node, open] : open_) chosen_rules[node] = with(rules[node], choice);
    add(outcomes_of(std::move(chosen_rules)), conjunction_of(choice, functions()));
    return true;
  });
  return outcomes;
}

const Family::Outcomes& Family::outcomes_of(std::vector<Function> rules) {
  budget_.check({"partial completions", known_.size()});
  simplify(rules);
  if (const auto found = known_.find(rules); found != known_.end()) return found->second;
  Outcomes outcomes = branch(rules);
  return known_[std::move(rules)] = std::move(outcomes);
}

const Family::Outcomes& Family::outcomes_of(const Case& row) {
  const std::optional<Facts> held = steady_holds(model_, row);
  if (!held)
    row.place.fail("a partly known network is observed only in the long run, and under a constant context");
  std::vector<Function> rules = holding(rules_, *held);
  observers_->watch(row.observed, functions(), rules);
  return outcomes_of(std::move(rules));
}

Completions Family::agreeing(const Case& row, bool some) {
  Completions found = 0;
  for (const auto& [values, completions] : outcomes_of(row)) {
    if (Observers::agree(row.observed, values) == some) found = functions().either(found, completions, budget_);
  }
  return common(all_, some ? found : functions().negation(found));
}

std::map<std::vector<int>, Completions> Family::phenotypes(const Case& row) {
  std::map<std::vector<int>, Completions> found;
  for (const auto& [values, completions] : outcomes_of(row)) {
    Space space(first_unknown_, Value::Free);
    std::vector<int> levels;
    std::size_t next = 1;
    for (const Observation& one : row.observed) {
      for (const Node node : one.readout.nodes) space[node] = values[next++];
      levels.push_back(one.readout.level_in(space));
    }
    found[levels] = functions().either(found[levels], common(all_, completions), budget_);
  }
  return found;
}

}  // namespace microtome::boolean
