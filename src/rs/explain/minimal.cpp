// The runs that agree with some causes and lack a mark are a SAT problem, with the causes as assumptions.
// It has no solution. A minimal set of causes is a minimal unsatisfiable core, found here by deletion.

#include "rs/explain/minimal.hpp"

#include <utility>

#include "engine/circuit/unroller.hpp"
#include "rs/lowering/circuit.hpp"
#include "rs/model/levels.hpp"

namespace microtome::rs {

std::vector<Cause> minimal_causes(const Model& model, const Trace& trace, const Explanation& why,
                                  const Budget& budget) {
  if (is_linear(model)) {
    throw InputError(OPTION("minimal") " needs a model without concentration levels",
                     "without it, 'why' explains levels too");
  }
  // Each knock-out and forced entity becomes a switch, so that it can be dropped like any other cause.
  Model untreated = model;
  ModelCircuit lowered = to_circuit(untreated, budget,
                                    {.may_knock_out = std::exchange(untreated.knocked_out, {}),
                                     .may_force = std::exchange(untreated.forced, {}),
                                     .free_context = open_entities(model).members()});
  for (const engine::Signal stored : lowered.stored) lowered.circuit.set_start(stored, engine::Start::Free);
  engine::SatSolver solver(budget);
  engine::Unroller unroller(lowered.circuit, solver);
  const auto literal_of = [&](const Mark& mark) {
    const auto& signals = mark.where == Where::Result    ? lowered.result
                          : mark.where == Where::Context ? lowered.context
                                                         : lowered.available;
    const engine::Signal has = mark.fact.level == 1 ? signals[mark.fact.entity] : engine::low;
    return unroller.at(has.negated_if(!mark.fact.present), mark.step);
  };

  std::vector<engine::Literal> some_mark_fails;
  some_mark_fails.reserve(why.marks.size());
  for (const Mark& mark : why.marks) some_mark_fails.push_back(-literal_of(mark));
  solver.add(some_mark_fails);

  const Levels levels(model);
  for (const auto& [higher, lower] : levels.steps()) {
    solver.add({-unroller.at(lowered.stored[higher], 0), unroller.at(lowered.stored[lower], 0)});
    for (Step step = 0; step <= why.at; ++step)
      solver.add({-unroller.at(lowered.context[higher], step), unroller.at(lowered.context[lower], step)});
  }

  std::vector<std::pair<Cause, engine::Literal>> open;
  for (const auto& [entity, on] : lowered.force_switches)
    open.emplace_back(Cause{0, {entity, 1, true}, Where::Held}, unroller.at(on, 0));
  for (const auto& [entity, on] : lowered.knock_out_switches)
    open.emplace_back(Cause{0, {entity, 1, false}, Where::Held}, unroller.at(on, 0));
  for_each_cause(model, trace, why, budget, [&](const Cause& cause) {
    if (cause.where != Where::Held) open.emplace_back(cause, literal_of(cause));
  });
  // The last are tried first. A reader would rather keep the mutations, what was supplied, and what was recent.
  std::ranges::sort(open, std::greater(), [](const auto& entry) {
    return std::tuple(entry.first.where == Where::Held, entry.first.fact.present, entry.first.where, entry.first);
  });
  std::vector<engine::Literal> assumptions;
  const auto still_force_marks = [&] {
    assumptions.clear();
    for (const auto& [cause, literal] : open) assumptions.push_back(literal);
    if (solver.solve(assumptions)) return false;
    std::erase_if(
        open, [&](const auto& entry) { return entry.first.where != Where::Held && !solver.needed(entry.second); });
    return true;
  };
  ensure(still_force_marks(), "the causes force the marks");

  std::vector<Cause> needed;
  while (!open.empty()) {
    budget.check({"causes found necessary", needed.size()});
    const auto [cause, literal] = open.back();
    open.pop_back();
    if (still_force_marks()) continue;
    needed.push_back(cause);
    solver.add({literal});
  }
  std::ranges::sort(needed, {}, [](const Cause& cause) { return std::pair(cause.where != Where::Held, cause); });
  return needed;
}

}  // namespace microtome::rs
