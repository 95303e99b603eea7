#include "rs/lowering/circuit.hpp"

#include <fmt/core.h>

#include "engine/circuit/cover.hpp"
#include "rs/lowering/circuit_context.hpp"
#include "rs/model/rule.hpp"
#include "support/text.hpp"

namespace microtome::rs {
namespace {

using engine::high;
using engine::low;
using engine::Signal;
using engine::Start;

constexpr Step most_pending_latches = 200'000;

void add_results(const Model& model, const CircuitOptions& options, ModelCircuit& form) {
  engine::Circuit& circuit = form.circuit;
  std::vector<Start> starts(model.entity_count(), Start::Low);
  if (options.keeps_uncertainty) {
    for (const EntityId entity : model.uncertain_initial) starts[entity] = Start::Free;
  }
  for (const Amount amount : model.initial) starts[amount.entity] = Start::High;
  for (const Start start : starts) form.stored.push_back(circuit.latch(start));
  form.result = form.stored;
  for (const EntityId entity : model.knocked_out) form.result[entity] = low;
  for (const EntityId entity : model.forced) form.result[entity] = high;
  for (EntityId entity = 0; entity < starts.size(); ++entity) {
    if (form.result[entity].is_constant()) circuit.set_start(form.stored[entity], Start::Low);
  }
  for (const EntityId entity : options.may_knock_out) {
    const Signal on = form.knock_out_switches[entity] = circuit.latch(Start::Free);
    form.result[entity] = circuit.both(form.result[entity], !on);
  }
  for (const EntityId entity : options.may_force) {
    const Signal on = form.force_switches[entity] = circuit.latch(Start::Free);
    form.result[entity] = circuit.either(form.result[entity], on);
  }
}

/// By entity, whether it is not knocked out.
std::vector<Signal> allowed_entities(const Model& model, const ModelCircuit& form) {
  std::vector<Signal> allowed(model.entity_count(), high);
  for (const auto& [entity, on] : form.knock_out_switches) allowed[entity] = !on;
  for (const EntityId entity : model.knocked_out) allowed[entity] = low;
  return allowed;
}

Signal rule_signal(const Rule& rule, ModelCircuit& form, const Budget& budget) {
  std::vector<engine::Cube> cubes;
  for (const Rule::Row& row : rule.rows) {
    engine::Cube& cube = cubes.emplace_back();
    for (const auto [regulator, present] : row.literals) {
      cube.push_back(form.available[rule.regulators[regulator].entity].negated_if(!present));
    }
    const auto exists = form.reaction_switches.find(row.reaction);
    if (exists != form.reaction_switches.end()) cube.push_back(exists->second);
  }
  return engine::sum_of_products(form.circuit, std::move(cubes), budget);
}

/// Each entity has a shift register, whose head is its result.
void add_reactions(const Model& model, const std::vector<Signal>& allowed, ModelCircuit& form,
                   const Budget& budget) {
  engine::Circuit& circuit = form.circuit;
  const auto producers = producers_of(model);
  Step pending_latches = 0;
  form.pending.resize(model.entity_count());
  for (EntityId entity = 0; entity < model.entity_count(); ++entity) {
    budget.poll({"entities encoded", entity, model.entity_count()});
    const std::vector<Rule> rules = rules_for(model, {entity}, producers[entity]);
    Step length = 1;
    for (const Rule& rule : rules) length = std::max(length, rule.timing.last());
    pending_latches += length - 1;
    if (pending_latches > most_pending_latches) {
      throw LimitReached(
          fmt::format("delays and durations add up to more than the limit of {} steps for a circuit",
                      grouped(most_pending_latches)));
    }
    std::vector<Signal>& pending = form.pending[entity];
    while (pending.size() + 1 < length) pending.push_back(circuit.latch());
    std::vector<Signal> next = pending;
    next.push_back(low);
    for (const Rule& rule : rules) {
      const Signal made = circuit.both(rule_signal(rule, form, budget), allowed[entity]);
      for (Step k = rule.timing.delay; k < rule.timing.last(); ++k) next[k] = circuit.either(next[k], made);
    }
    if (form.result[entity].is_constant()) next[0] = low;
    for (Step k = 0; k < length; ++k) {
      const Signal latch = k == 0 ? form.stored[entity] : pending[k - 1];
      circuit.set_next(latch, circuit.choose(form.moves, next[k], latch));
    }
  }
}

/// Whether `entity` is in one of the sets of the step's label.
Signal label_signal(const Model& model, ModelCircuit& form, StepSet set, EntityId entity) {
  engine::Circuit& circuit = form.circuit;
  const auto has_entity = [&](const std::vector<Term>& terms) {
    return std::ranges::find(terms, entity, &Term::entity) != terms.end();
  };
  std::vector<Signal> reasons;
  for (ReactionId id = 0; id < model.reactions.size(); ++id) {
    const Reaction& reaction = model.reactions[id];
    const bool is_r = set == StepSet::R;
    if (has_entity(set == StepSet::P ? reaction.products : is_r ? reaction.reactants : reaction.inhibitors)) {
      reasons.push_back(form.fires(model, id));
    }
    if (set != StepSet::P && has_entity(is_r ? reaction.inhibitors : reaction.reactants)) {
      const auto exists = form.reaction_switches.find(id);
      reasons.push_back(circuit.all({form.moves, form.available[entity].negated_if(!is_r),
                                     exists == form.reaction_switches.end() ? high : exists->second}));
    }
  }
  const Signal found = circuit.any(std::move(reasons));
  return set == StepSet::P ? circuit.both(found, allowed_entities(model, form)[entity]) : found;
}

Signal atom_signal(const Model& model, const Atom& atom, ModelCircuit& form, bool on_state) {
  if (atom.kind == Atom::Kind::Fired) return form.fires(model, atom.reaction);
  const auto member = [&](EntityId entity) {
    if (atom.set == StepSet::D || on_state) return form.result[entity];
    if (atom.set == StepSet::C) return form.context[entity];
    return atom.set == StepSet::W ? form.available[entity] : label_signal(model, form, atom.set, entity);
  };
  std::vector<Signal> members;
  if (atom.kind == Atom::Kind::NonEmpty) {
    for (EntityId entity = 0; entity < model.entity_count(); ++entity) members.push_back(member(entity));
    return form.circuit.any(std::move(members));
  }
  for (const auto [entity, level] : atom.amounts) {
    members.push_back(level == 1 ? member(entity) : Signal::constant(level == 0));
  }
  return form.circuit.all(std::move(members));
}

}  // namespace

Signal ModelCircuit::on_step(const Model& model, const logic::Formula& assertion) {
  return engine::signal_of(circuit, assertion,
                           [&](logic::AtomId id) { return atom_signal(model, model.atoms[id], *this, false); });
}

Signal ModelCircuit::on_state(const Model& model, const logic::Formula& assertion) {
  return engine::signal_of(circuit, assertion,
                           [&](logic::AtomId id) { return atom_signal(model, model.atoms[id], *this, true); });
}

Signal ModelCircuit::fires(const Model& model, ReactionId id) {
  std::vector<Signal> conditions{moves};
  for (const Term& term : model.reactions[id].reactants) conditions.push_back(available[term.entity]);
  for (const Term& term : model.reactions[id].inhibitors) conditions.push_back(!available[term.entity]);
  if (reaction_switches.contains(id)) conditions.push_back(reaction_switches[id]);
  return circuit.all(std::move(conditions));
}

ModelCircuit to_circuit(const Model& model, const Budget& budget, const CircuitOptions& options) {
  if (is_linear(model)) throw LimitReached("a model with concentration levels has no circuit");
  ModelCircuit form;
  engine::Circuit& circuit = form.circuit;
  add_results(model, options, form);
  for (ReactionId id = 0; id < model.reactions.size(); ++id) {
    if (options.keeps_uncertainty && model.reactions[id].uncertain) {
      form.reaction_switches[id] = circuit.latch(Start::Free);
    }
  }

  form.context.assign(model.entity_count(), low);
  if (options.free_context) {
    for (const EntityId entity : *options.free_context) form.context[entity] = circuit.input();
  } else {
    add_environment(model, form, budget);
  }
  const std::vector<Signal> allowed = allowed_entities(model, form);
  for (EntityId entity = 0; entity < model.entity_count(); ++entity) {
    form.context[entity] = circuit.both(form.context[entity], allowed[entity]);
    form.available.push_back(circuit.either(form.result[entity], form.context[entity]));
  }
  add_reactions(model, allowed, form, budget);
  return form;
}

Pool pool_of(const std::vector<Signal>& signals, const engine::StepValues& values) {
  Pool pool(signals.size(), false);
  for (EntityId entity = 0; entity < signals.size(); ++entity) {
    if (values[signals[entity]]) pool.add(Amount{entity});
  }
  return pool;
}

}  // namespace microtome::rs
