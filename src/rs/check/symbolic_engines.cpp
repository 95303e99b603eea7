#include "rs/check/symbolic_engines.hpp"

#include "engine/circuit/symbolic_space.hpp"
#include "rs/check/labelling.hpp"

namespace microtome::rs {

namespace {

using engine::Signal;

std::vector<Signal> changing_latches(const engine::Circuit& circuit) {
  std::vector<Signal> latches;
  for (const auto& [value, next, start] : circuit.latches()) {
    if (next != value && (next != engine::low || start != engine::Start::Low)) latches.push_back(value);
  }
  return latches;
}

}  // namespace

SymbolicModel::SymbolicModel(const Model& model, const Budget& budget)
    : model_(model), budget_(budget), form_(to_circuit(model, budget, {.keeps_uncertainty = true})) {
  for (const auto [is_reaction, id] : uncertain_parts(model)) {
    switches_.push_back(is_reaction ? form_.reaction_switches[id] : form_.stored[id]);
  }
}

Signal SymbolicModel::signal_of(const Condition& condition) {
  const Signal holds = condition.on_state ? form_.on_state(model_, condition.assertion)
                                          : form_.on_step(model_, condition.assertion);
  if (!condition.needs_move && !condition.needs_stop) return holds;
  return form_.circuit.both(holds, form_.moves.negated_if(condition.needs_stop));
}

engine::Circuit SymbolicModel::circuit_under(const Assumptions& assumptions) const {
  engine::Circuit circuit = form_.circuit;
  for (std::size_t i = 0; i < switches_.size(); ++i) {
    if (assumptions[i])
      circuit.set_start(switches_[i], *assumptions[i] ? engine::Start::High : engine::Start::Low);
  }
  return circuit;
}

std::pair<engine::Circuit, engine::Goal> SymbolicModel::observed(const RunQuery& query,
                                                                 const Assumptions& assumptions) {
  std::vector<Signal> conditions;
  conditions.reserve(query.conditions.size());
  for (const Condition& condition : query.conditions) conditions.push_back(signal_of(condition));
  engine::Circuit circuit = circuit_under(assumptions);
  engine::Goal goal = query.monitor ? engine::violating_steps(circuit, *query.monitor, conditions)
                                    : engine::satisfying_runs(circuit, query.whole(), conditions);
  goal.returning = changing_latches(form_.circuit);
  return {std::move(circuit), std::move(goal)};
}

Witness SymbolicModel::witness_of(const engine::Stimulus& run) const {
  Witness witness{.ending = run.loop_start ? Witness::Ending::Loops : Witness::Ending::Open,
                  .loop_start = run.loop_start.value_or(0)};
  for (const Signal latch : switches_)
    witness.completion.emplace_back(run.start[form_.circuit[latch.node()].index]);
  engine::Bits state = run.start;
  for (const engine::Bits& inputs : run.inputs) {
    budget_.poll({"steps replayed", witness.contexts.size(), run.inputs.size()});
    const engine::StepValues values(form_.circuit, state, inputs);
    if (!values[form_.moves]) {
      witness.ending = Witness::Ending::Stops;
      break;
    }
    witness.contexts.push_back(pool_of(form_.context, values).amounts());
    state = values.next_state();
  }
  return witness;
}

Assumptions SymbolicModel::sufficient_for(const engine::SatSearch& search) const {
  Assumptions needed(switches_.size());
  for (const Signal latch : search.sufficient_start(switches_)) {
    needed[std::ranges::find(switches_, Signal::of(latch.node())) - switches_.begin()] = !latch.is_negated();
  }
  return needed;
}

Answer SymbolicModel::label(const logic::Formula& formula, const Assumptions& completion,
                            engine::Allowance allowance) {
  const bool ends = !model_.stays_when_stopped;
  engine::SymbolicSpace::Meaning meaning{{{nullptr, signal_of({.needs_move = ends})}}};
  meaning.returning = changing_latches(form_.circuit);
  meaning.views.resize(model_.agents.size());
  const auto read = [&](const auto& self, const logic::Formula& part) -> void {
    if (logic::logic_of(part) == logic::Logic::Assertion) {
      meaning.signals[&part] = signal_of({part, true});
      return;
    }
    for (const std::uint32_t agent : part.indices) {
      meaning.views[agent] = form_.position;
      for (const EntityId entity : model_.agents[agent].sees) meaning.views[agent].push_back(form_.stored[entity]);
    }
    for (const logic::Formula& operand : part.operands) self(self, operand);
    if ((part.op == logic::Op::Exists || part.op == logic::Op::ForAll) && part.operands.size() > 1) {
      meaning.signals[&part.operands[1]] = signal_of({.assertion = part.operands[1], .needs_move = ends});
    }
  };
  read(read, formula);

  const engine::Circuit circuit = circuit_under(completion);
  engine::SymbolicSpace space(circuit, std::move(meaning), {form_.position, form_.assumable}, budget_,
                              allowance.bdd_nodes());
  Answer answer = label_states(
      space, formula, [&] { return witness_of(space.stimulus()); },
      [&](const engine::Bdd& states) {
        const engine::StepValues values(circuit, space.example(states), engine::Bits(circuit.inputs().size()));
        return pool_of(form_.result, values).amounts();
      });
  answer.proof = "BDDs of all reachable states";
  return answer;
}

}  // namespace microtome::rs
