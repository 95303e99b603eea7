#include "boolean/data/judge.hpp"

#include "boolean/attractors/reachable.hpp"
#include "rs/long_run/attractors.hpp"
#include "rs/model/idle_names.hpp"
#include "rs/model/rules.hpp"

namespace microtome::boolean {

namespace {

bool may_be_steady(const rs::Model& model, const Case& row) {
  return !row.steps && rs::is_plain(model) && std::ranges::none_of(model.reactions, &rs::Reaction::uncertain);
}

}  // namespace

std::optional<Facts> steady_holds(const rs::Model& model, const Case& row) {
  if (!may_be_steady(model, row)) return std::nullopt;
  Facts held = held_in(model, row.condition);
  std::vector<Node> ignored = model.knocked_out;
  ignored.insert(ignored.end(), model.forced.begin(), model.forced.end());
  for (const Fact fact : held) ignored.push_back(fact.node);
  const auto supplied =
      rs::constant_context(model.contexts, row.context.value_or(model.contexts.environment), ignored);
  if (!supplied) return std::nullopt;
  for (const rs::Amount amount : *supplied) held.push_back({amount.entity, true});
  return held;
}

Network network_without_context(const rs::Model& model, const Budget& budget) {
  if (model.contexts.environment == rs::Contexts::idle) return network_of(model, budget);
  rs::Model alone = model;
  alone.contexts.environment = rs::Contexts::idle;
  return network_of(alone, budget);
}

Judge::Judge(const rs::Model& model, std::span<const Case> cases, Standard standard, const Budget& budget)
    : model_(&model), standard_(std::move(standard)), budget_(budget) {
  const bool has_idle_names = !rs::idle_names(model, model.contexts.named_processes()).empty();
  bool needs_attractors = false;
  for (const Case& row : cases) {
    const bool is_steady = steady_holds(model, row).has_value();
    // Mending a name can make a changing context constant.
    needs_attractors = needs_attractors || is_steady || (may_be_steady(model, row) && has_idle_names);
    if (!is_steady && standard_.update != Update::Synchronous)
      row.place.fail(row.steps ? "only synchronous update has steps at which to observe"
                               : "only synchronous update can follow delays, levels or a changing context",
                     row.steps ? "leave the step blank for the long run" : "");
  }
  if (!needs_attractors) return;
  Network network = network_without_context(model, budget);
  observers_.emplace(network, model, cases);
  rules_ = network.rules;
  if (standard_.start) standard_.start->resize(network.size(), Value::Off);
  search_.emplace(std::move(network), standard_.update, observers_->nodes(), budget);
}

void Judge::consider(const rs::Model& edited, std::span<const Node> changed) {
  model_ = &edited;
  if (!search_) return;
  Network& network = search_->network();
  rules_ = network.rules;
  const std::vector<Function> made = edited.network || changed.empty()
                                         ? std::vector<Function>()
                                         : rs::functions_of(edited, network.functions, budget_);
  for (const Node node : changed) {
    if (network.is_held[node]) continue;
    const rs::BooleanNetwork::Rule* const rule = edited.network ? &edited.network->rules.at(node) : nullptr;
    rules_[node] = rule != nullptr ? rule->graph->function_in(network.functions, rule->root, budget_) : made[node];
  }
}

std::vector<Function> Judge::rules_of(const Case& row) {
  return holding(rules_, *steady_holds(*model_, row));
}

rs::Model Judge::model_with_reactions(const Case& row) const {
  rs::Model model = model_under(*model_, row);
  rs::multiply_out(model, budget_);
  return model;
}

std::vector<Attractor> Judge::reached(const Case& row) {
  return reachable_attractors(*search_, rules_of(row), {*standard_.start, {*standard_.start}},
                              *steady_holds(*model_, row));
}

bool Judge::agree(const Case& row, std::span<const Observation> observed, bool some) {
  budget_.check();
  const std::optional<Facts> held = search_ ? steady_holds(*model_, row) : std::nullopt;
  if (!held) {
    Case asked = row;
    asked.observed.assign(observed.begin(), observed.end());
    return runs_agree(model_with_reactions(row), asked, some, budget_);
  }
  const auto any_or_all = [&](const auto& range, const auto& agrees) {
    return some ? std::ranges::any_of(range, agrees) : std::ranges::all_of(range, agrees);
  };
  if (standard_.start)
    return any_or_all(reached(row), [&](const Attractor& one) { return agrees_with(observed, one.space); });
  std::vector<Function> rules = holding(rules_, *held);
  observers_->watch(observed, search_->network().functions, rules);
  return any_or_all(search_->tally(rules),
                    [&](const auto& entry) { return Observers::agree(observed, entry.first); });
}

bool Judge::passes(const Case& row) {
  return agree(row, row.observed, standard_.some);
}

std::vector<int> Judge::levels_of(const Case& row, const Readout& readout) {
  std::vector<int> levels;
  for (int level = 0; level <= std::ssize(readout.nodes) + 1; ++level) {
    const Observation one{readout, level > std::ssize(readout.nodes) ? Readout::changing : level};
    if (agree(row, {&one, 1}, true)) levels.push_back(one.level);
  }
  return levels;
}

std::optional<Attractor> Judge::attractor_against(const Case& row, std::span<const Observation> observed) {
  std::optional<Attractor> found;
  std::size_t left = 0;
  const auto goes_on = [&](const Attractor& attractor) {
    if (!agrees_with(observed, attractor.space)) found = attractor;
    return !found && left-- > 0;
  };
  if (standard_.start) {
    left = SIZE_MAX;
    std::ignore = std::ranges::all_of(reached(row), goes_on);
    return found;
  }
  constexpr std::size_t most_tried = 100;
  const std::vector<Function> rules = rules_of(row);
  left = most_tried;
  search_->for_each_fixed_point(rules, goes_on);
  left = most_tried;
  if (!found) search_->for_each_other_attractor(rules, goes_on, false);
  return found;
}

std::vector<Function> Judge::goals_against(std::span<const Observation> observed) {
  Functions& functions = search_->network().functions;
  std::vector<Function> goals;
  Facts steady;
  for (const Observation& one : observed) {
    std::ranges::copy(one.facts(), std::back_inserter(steady));
    for (int level = 0; one.level == Readout::changing && level <= std::ssize(one.readout.nodes); ++level)
      goals.push_back(conjunction_of(Observation{one.readout, level}.facts(), functions));
  }
  if (!steady.empty()) goals.insert(goals.begin(), functions.negation(conjunction_of(steady, functions)));
  return goals;
}

std::optional<Facts> Judge::trap_space_against(const Case& row) {
  const std::vector<Function> rules = rules_of(row);
  for (const Function goal : goals_against(row.observed)) {
    if (auto facts = any_mechanism(search_->network(), rules, goal, budget_)) return facts;
  }
  return std::nullopt;
}

std::optional<Mechanism> Judge::mechanism_against(const Case& row, const Observation& observation) {
  const std::optional<Attractor> within =
      standard_.start ? attractor_against(row, {&observation, 1}) : std::nullopt;
  for (const Function goal : goals_against({&observation, 1})) {
    Mechanisms some =
        find_mechanisms(search_->network(), rules_of(row), goal, 1, budget_, within ? &within->space : nullptr);
    if (!some.found.empty()) return std::move(some.found[0]);
  }
  return std::nullopt;
}

Mismatch Judge::mismatch_of(const Case& row, const Observation& observation) {
  const std::optional<Facts> held = steady_holds(*model_, row);
  if (!held) {
    Mismatch mismatch{model_with_reactions(row)};
    Case asked = row;
    asked.observed = {observation};
    mismatch.run = run_against(mismatch.model, asked, budget_);
    return mismatch;
  }
  Mismatch mismatch{model_holding(model_under(*model_, row), *held), mechanism_against(row, observation)};
  if (mismatch.mechanism || observation.level == Readout::changing) return mismatch;
  Network network = search_->network();
  network.rules = rules_of(row);
  for (const Fact fact : *held) network.is_held[fact.node] = true;
  for (const Node node : observation.readout.nodes) {
    if (!mismatch.oscillation)
      mismatch.oscillation = find_oscillation(network, network.rules, node, standard_.update, budget_);
  }
  return mismatch;
}

Space Judge::glimpse_of(const Case& row) {
  Space state = standard_.start.value_or(Space(rules_.size(), Value::Off));
  std::ranges::replace(state, Value::Free, Value::Off);
  const std::vector<Function> rules = rules_of(row);
  for (Node node = 0; node < rules.size(); ++node) {
    if (Functions::is_constant(rules[node])) state[node] = value_of(rules[node] == 1);
  }
  return span_of(cycle_after(search_->network().functions, rules, std::move(state), budget_));
}

}  // namespace microtome::boolean
