#include "boolean/repair/examiner.hpp"

#include <numeric>

#include "boolean/data/properties.hpp"
#include "rs/model/rules.hpp"
#include "rs/sim/run.hpp"

namespace microtome::boolean {
namespace {

Facts holds_of(const rs::Model& model) {
  Facts held;
  for (const Node node : model.knocked_out) held.push_back({node, false});
  for (const Node node : model.forced) held.push_back({node, true});
  return held;
}

/// A guard lets an edit change which contexts come, so that no run's contexts can be used again.
bool has_fixed_contexts(const rs::Model& model) {
  return model.contexts.guards.empty() && rs::uncertain_parts(model).empty();
}

/// The contexts of a model that has one run and no guards.
rs::Witness only_contexts(const rs::Model& model) {
  constexpr std::size_t most_steps = 5000;
  rs::ContextStream stream(model, Random(1));
  const rs::Pool nothing = rs::empty_pool(model);
  rs::Pool context = nothing;
  rs::Witness run;
  for (std::map<rs::ProcessState, rs::Step> seen; run.contexts.size() < most_steps;
       run.contexts.push_back(context.amounts())) {
    if (const auto [earlier, is_new] = seen.try_emplace(stream.position(), run.contexts.size()); !is_new) {
      run.ending = rs::Witness::Ending::Loops;
      run.loop_start = earlier->second;
      break;
    }
    if (stream.next(nothing, context)) continue;
    run.ending = rs::Witness::Ending::Stops;
    break;
  }
  return run;
}

/// Nothing if the formula asks for more than which entities are there.
std::optional<std::vector<Node>> entities_in(const logic::Formula& formula, const rs::Model& model) {
  std::vector<Node> entities;
  for (const logic::AtomId id : logic::atoms_of(formula)) {
    const rs::Atom& atom = model.atoms[id];
    if (atom.kind != rs::Atom::Kind::Includes || !atom.reads_state_only()) return std::nullopt;
    for (const rs::Amount amount : atom.amounts) entities.push_back(amount.entity);
  }
  return entities;
}

/// What the reactions can make if inhibitors never stop them, from anything that `original` takes from outside.
std::vector<bool> makeable_in(const rs::Model& model, const rs::Model& original) {
  std::vector<bool> is_made(model.entity_count());
  for (const Node entity : rs::open_entities(original).members()) is_made[entity] = true;
  for (const rs::Amount amount : rs::initial_state(model).result.amounts()) is_made[amount.entity] = true;
  for (bool grew = true; std::exchange(grew, false);) {
    for (const rs::Reaction& reaction : model.reactions) {
      if (!std::ranges::all_of(reaction.reactants,
                               [&](const rs::Term& term) -> bool { return is_made[term.entity]; }))
        continue;
      for (const rs::Term& product : reaction.products) {
        grew = grew || !is_made[product.entity];
        is_made[product.entity] = true;
      }
    }
  }
  return is_made;
}

}  // namespace

bool keeps_inputs(const rs::Model& original, const rs::Model& edited, const Goals& goals) {
  const std::vector<bool> before = settable_nodes(original);
  const std::vector<bool> after = settable_nodes(edited);
  if (original.network || before == after) return before == after;
  return std::ranges::all_of(goals.cases, [&](const Case& row) {
    return std::ranges::all_of(row.condition.inputs,
                               [&](Fact input) { return before[input.node] == after[input.node]; }) &&
           std::ranges::none_of(row.observed, [&](const Observation& one) {
             return after[one.readout.nodes[0]] && !before[one.readout.nodes[0]];
           });
  });
}

Examiner::Examiner(const Draft& original, const Goals& goals, const Budget& budget)
    : original_(original),
      draft_(&original),
      goals_(goals),
      budget_(budget),
      judge_(original.model, goals.cases, goals.standard, budget),
      order_(goals.size()) {
  std::iota(order_.begin(), order_.end(), 0);
}

void Examiner::consider(const Draft& draft) {
  draft_ = &draft;
  judge_.consider(draft.model, draft.changed);
  work_ += 300 * (draft.model.entity_count() + draft.model.reactions.size());
}

bool Examiner::is_about_attractors(std::size_t goal) const {
  return goal < goals_.cases.size() && steady_holds(draft_->model, goals_.cases[goal]);
}

rs::Model Examiner::model_for(std::size_t goal) const {
  rs::Model model = goal < goals_.cases.size() ? model_under(draft_->model, goals_.cases[goal])
                                               : model_holding(draft_->model, goals_.inputs);
  rs::multiply_out(model, budget_);
  return model;
}

bool Examiner::meets(std::size_t goal) {
  const std::size_t size = draft_->model.entity_count() + draft_->model.reactions.size();
  work_ += is_about_attractors(goal) ? 10'000 + 300 * size : 100'000 + 5000 * size;
  if (goal < goals_.cases.size()) return judge_.passes(goals_.cases[goal]);
  return is_proved(model_for(goal), goals_.properties[goal - goals_.cases.size()], goals_.standard.update,
                   budget_);
}

std::vector<std::size_t> Examiner::unmet_goals(std::size_t most) {
  std::vector<std::size_t> unmet;
  for (auto goal = order_.begin(); goal != order_.end() && unmet.size() < most; ++goal) {
    if (meets(*goal)) continue;
    unmet.push_back(*goal);
    std::rotate(order_.begin() + std::ssize(unmet) - 1, goal, goal + 1);
  }
  return unmet;
}

Suspects Examiner::upstream_of(std::vector<Node> nodes, const Facts& held) const {
  const rs::Model& model = draft_->model;
  const auto producers = rs::producers_of(model);
  Suspects suspects(model.entity_count(), false);
  while (!nodes.empty()) {
    const Node node = nodes.back();
    nodes.pop_back();
    if (suspects.has(node) || model.is_held(node) || std::ranges::count(held, node, &Fact::node) > 0) continue;
    suspects.to_raise[node] = suspects.to_lower[node] = true;
    if (model.network && model.network->rules.contains(node))
      std::ranges::copy(model.network->rules.at(node).graph->entities(), std::back_inserter(nodes));
    for (const rs::ReactionId id : producers[node]) {
      for (const rs::Term& term : model.reactions[id].reactants) nodes.push_back(term.entity);
      for (const rs::Term& term : model.reactions[id].inhibitors) nodes.push_back(term.entity);
    }
  }
  return suspects;
}

Probe Examiner::probe_to_attractor(const Case& row, Space start) const {
  Probe probe{.start = std::move(start),
              .held = holds_of(draft_->model),
              .row = &row,
              .counts_cycles = goals_.standard.update == Update::Synchronous};
  std::ranges::copy(*steady_holds(draft_->model, row), std::back_inserter(probe.held));
  return probe;
}

std::optional<Probe> Examiner::probe_along(std::size_t goal, rs::Model& model, rs::Witness run) const {
  if (!rs::is_plain(model) || !has_fixed_contexts(model) || goals_.standard.update != Update::Synchronous)
    return std::nullopt;
  Probe probe{initial_state_of(model, model.entity_count()), holds_of(model), std::move(run)};
  const Case* const row = goal < goals_.cases.size() ? &goals_.cases[goal] : nullptr;
  if (row != nullptr && goals_.standard.some && !has_one_run(model)) return std::nullopt;
  if (row != nullptr && row->steps && has_one_run(model)) {
    probe.row = row;
    const bool is_long_enough =
        probe.run.ending != rs::Witness::Ending::Open || probe.run.contexts.size() > row->steps->second;
    return is_long_enough ? std::optional(std::move(probe)) : std::nullopt;
  }
  const logic::Formula formula =
      row != nullptr ? formula_of(*row, model) : goals_.properties[goal - goals_.cases.size()].formula;
  std::optional<rs::RunQuery> query = rs::query_for(model, formula);
  if (!query || !reads_only_entities(*query, model.atoms) || (query->proves && !has_one_run(model)))
    return std::nullopt;
  probe.query = std::make_shared<const rs::RunQuery>(std::move(*query));
  probe.atoms = std::make_shared<const std::vector<rs::Atom>>(model.atoms);
  return probe;
}

std::optional<Probe> Examiner::standing_probe(std::size_t goal) {
  const Standard& standard = goals_.standard;
  if (is_about_attractors(goal)) {
    // Under synchronous update a start has one attractor. Otherwise a run shows one of many, or none that is
    // reached.
    if (standard.start ? standard.update != Update::Synchronous : standard.some) return std::nullopt;
    return probe_to_attractor(goals_.cases[goal],
                              standard.start.value_or(Space(draft_->model.entity_count(), Value::Off)));
  }
  rs::Model model = model_for(goal);
  if (!has_one_run(model) || !has_fixed_contexts(model)) return std::nullopt;
  return probe_along(goal, model, only_contexts(model));
}

Failure Examiner::failure_of_attractors(const Case& row) {
  std::vector<Node> observed;
  for (const Observation& one : row.observed)
    observed.insert(observed.end(), one.readout.nodes.begin(), one.readout.nodes.end());
  const Facts held = *steady_holds(draft_->model, row);
  Failure failure{upstream_of(observed, held)};
  if (goals_.standard.some || goals_.standard.start) return failure;
  // A trap space lasts until the rule of one of its facts gives way, and it holds an attractor that disagrees.
  if (const std::optional<Facts> trap = judge_.trap_space_against(row)) {
    Suspects in_trap(draft_->model.entity_count(), false);
    for (const auto [node, on] : *trap)
      (on ? in_trap.to_lower : in_trap.to_raise)[node] = failure.suspects.has(node);
    return {in_trap, probe_to_attractor(row, space_of(*trap, draft_->model.entity_count()))};
  }
  if (const std::optional<Attractor> attractor = judge_.attractor_against(row, row.observed))
    failure.probe = probe_to_attractor(row, attractor->states.empty() ? attractor->space : attractor->states[0]);
  return failure;
}

Failure Examiner::failure_of_runs(std::size_t goal) {
  rs::Model model = model_for(goal);
  const Case* const row = goal < goals_.cases.size() ? &goals_.cases[goal] : nullptr;
  const rs::Property* const property = row != nullptr ? nullptr : &goals_.properties[goal - goals_.cases.size()];
  std::optional<std::vector<Node>> entities =
      property != nullptr ? entities_in(property->formula, model) : std::vector<Node>();
  for (const Observation& one : row != nullptr ? std::span(row->observed) : std::span<const Observation>())
    entities->insert(entities->end(), one.readout.nodes.begin(), one.readout.nodes.end());
  if (!entities || !model.contexts.guards.empty() || !model.fairness.empty() || !model.agents.empty())
    return {Suspects(model.entity_count(), true)};
  Failure failure{upstream_of(*entities, holds_of(model))};
  if (!has_fixed_contexts(model) || goals_.standard.update != Update::Synchronous) return failure;

  RunAgainst against;
  if (row != nullptr && (!goals_.standard.some || has_one_run(model))) {
    against = run_against(model, *row, budget_);
  } else if (const auto query = property != nullptr ? rs::query_for(model, property->formula) : std::nullopt;
             query && !query->proves) {
    rs::CheckResult result = decided(model, property->formula, true, budget_);
    if (result.run) against = {.why = std::move(result.run->why), .witness = std::move(result.run->witness)};
  }
  if (against.witness && !has_one_run(model)) failure.probe = probe_along(goal, model, *against.witness);
  if (!against.why) return failure;
  // The explanation is complete, so the run fails in the same way for as long as each of its reasons stands.
  failure.suspects = Suspects(model.entity_count(), false);
  for (const rs::Reason& reason : against.why->reasons)
    (reason.effect.present ? failure.suspects.to_lower : failure.suspects.to_raise)[reason.effect.entity] = true;
  // An absence needs no reason if no reaction makes the entity, but an edit may make one do so.
  const auto suspect_absence = [&](const rs::Fact& fact) {
    if (!fact.present) failure.suspects.to_raise[fact.entity] = true;
  };
  for (const rs::Reason& reason : against.why->reasons) std::ranges::for_each(reason.conditions, suspect_absence);
  for (const rs::Mark& mark : against.why->marks) suspect_absence(mark.fact);
  return failure;
}

Failure Examiner::failure_of(std::size_t goal) {
  work_ += 200'000 + 10'000 * (draft_->model.entity_count() + draft_->model.reactions.size());
  Failure failure = is_about_attractors(goal) ? failure_of_attractors(goals_.cases[goal]) : failure_of_runs(goal);
  if (!failure.probe) failure.probe = standing_probe(goal);
  return failure;
}

std::vector<Doubt> Examiner::doubts() {
  if (goals_.properties.empty()) return {};
  const rs::Model model = model_for(goals_.cases.size());
  rs::Model before = model_holding(original_.model, goals_.inputs);
  rs::multiply_out(before, budget_);
  const auto caveats_in = [&](const rs::Model& checked) {
    std::vector<std::vector<rs::Caveat>> caveats(goals_.properties.size());
    for (std::size_t i = 0; i < caveats.size() && goals_.standard.update == Update::Synchronous; ++i) {
      rs::Checker checker(checked, {}, budget_);
      caveats[i] = rs::caveats_of(checker, goals_.properties[i].formula, budget_);
    }
    return caveats;
  };
  if (!original_caveats_) original_caveats_ = caveats_in(before);
  const std::vector<std::vector<rs::Caveat>> caveats = caveats_in(model);
  const std::vector<bool> was_makeable = makeable_in(before, before);
  const std::vector<bool> is_makeable = makeable_in(model, before);
  std::vector<Doubt> doubts;
  for (std::size_t i = 0; i < caveats.size(); ++i) {
    const std::vector<Node> entities =
        entities_in(goals_.properties[i].formula, model).value_or(std::vector<Node>());
    const auto lost =
        std::ranges::find_if(entities, [&](Node entity) { return was_makeable[entity] && !is_makeable[entity]; });
    if (lost != entities.end()) {
      doubts.push_back({.property = i, .unmakeable = *lost});
      continue;
    }
    for (const rs::Caveat& caveat : caveats[i]) {
      const bool is_vacuity =
          caveat.kind == rs::Caveat::Kind::IdleConclusion || caveat.kind == rs::Caveat::Kind::NoFairRun;
      if (is_vacuity && std::ranges::count((*original_caveats_)[i], caveat.kind, &rs::Caveat::kind) == 0)
        doubts.push_back({i, caveat});
    }
  }
  return doubts;
}

}  // namespace microtome::boolean
