#include "rs/check/states.hpp"

#include "engine/circuit/symbolic_system.hpp"
#include "rs/check/explicit_engine.hpp"
#include "rs/lowering/circuit.hpp"

namespace microtome::rs {

StateCounts count_reachable(const Model& model, Engine wanted, const Budget& budget) {
  StateCounts counts;
  const auto by_search = [&](engine::Allowance allowance) {
    const engine::StateCount count = count_explicitly(model, allowance, budget);
    counts = {.states = std::to_string(count.states),
              .deadlocks = std::to_string(count.deadlocks),
              .transitions = std::to_string(count.transitions)};
    return engine::Turn::Answered;
  };
  std::optional<ModelCircuit> form;
  const auto by_bdds = [&](engine::Allowance allowance) {
    if (!form) form = to_circuit(model, budget);
    std::vector<engine::Signal> roots{form->moves};
    for (const engine::Circuit::Latch& latch : form->circuit.latches()) roots.push_back(latch.value);
    engine::SymbolicSystem system(form->circuit, roots, {form->position, form->assumable}, budget,
                                  allowance.bdd_nodes());
    const engine::Bdd& reachable = system.reachable();
    counts = {.states = system.count(reachable),
              .deadlocks = system.count(reachable - system.function(form->moves))};
    return engine::Turn::Answered;
  };
  const Engine winner =
      engine::run_portfolio({{Engine::Explicit, by_search}, {Engine::Dd, by_bdds}}, wanted, budget);
  counts.engine = winner;
  return counts;
}

}  // namespace microtome::rs
