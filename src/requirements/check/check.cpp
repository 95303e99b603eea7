#include "requirements/check/check.hpp"

#include <gmpxx.h>

#include "engine/circuit/symbolic_space.hpp"
#include "engine/ctl.hpp"
#include "logic/sentences.hpp"
#include "requirements/check/circuit.hpp"

namespace microtome::requirements {
namespace {

using logic::Formula;
using logic::Op;

void add_assertions(const Formula& formula, ModelCircuit& form, engine::SymbolicSpace::Meaning& meaning) {
  if (logic::logic_of(formula) == logic::Logic::Assertion) {
    meaning.signals[&formula] = form.signal_of(formula);
    return;
  }
  for (const Formula& operand : formula.operands) add_assertions(operand, form, meaning);
}

Run run_of(const engine::Stimulus& stimulus, const ModelCircuit& form, const Model& model) {
  Run run;
  engine::Bits latches = stimulus.start;
  for (const engine::Bits& inputs : stimulus.inputs) {
    latches = engine::StepValues(form.circuit, latches, inputs).next_state();
    State state = form.state_in(latches);
    state.past = run.states.empty() ? state.now : run.states.back().now;
    run.states.push_back(std::move(state));
  }
  if (stimulus.loop_start) run.loop_start = *stimulus.loop_start - 1;
  ensure(is_run(model, run.states), "a witness is a run of the requirements");
  return run;
}

/// P of "for all paths, globally, P implies Q".
const Formula* premise_of(const Formula& formula) {
  if (formula.op != Op::ForAll || formula.operands[0].op != Op::Globally) return nullptr;
  const Formula& body = formula.operands[0].operands[0];
  return body.op == Op::Implies ? body.operands.data() : nullptr;
}

void decide(const Model& model, CheckResult& result, const Budget& budget) {
  // The circuit's first step leads to the model's first states.
  const Formula in_all = logic::on_paths(Op::ForAll, Op::Next, result.formula);
  const Formula in_some = logic::on_paths(Op::Exists, Op::Next, result.formula);
  const Formula* const premise = premise_of(result.formula);
  const Formula meets_premise = logic::on_paths(
      Op::Exists, Op::Next,
      logic::on_paths(Op::Exists, Op::Finally, premise != nullptr ? *premise : logic::constant(true)));
  ModelCircuit form(model);
  engine::SymbolicSpace::Meaning meaning{.signals = {{nullptr, engine::high}}, .returning = form.latches()};
  for (const Formula* formula : {&in_all, &in_some, &meets_premise}) add_assertions(*formula, form, meaning);
  engine::SymbolicSpace space(form.circuit, std::move(meaning), {}, budget, UINT64_MAX);
  engine::CtlChecker checker(space);
  const bool holds = checker.holds(in_all);
  if (holds && !checker.holds(meets_premise)) result.idle_premise = *premise;
  result.verdict = verdict_of(holds);
  result.engine = engine::Engine::Dd;
  if (holds && result.formula.op != Op::Exists) return;
  checker.demonstrate(holds ? in_some : in_all);
  result.run = run_of(space.stimulus(), form, model);
  for (const engine::Finding& finding : checker.findings())
    result.findings.emplace_back(finding.step - 1, *finding.formula);
}

}  // namespace

CheckResult check(const Model& model, const Property& property, const Budget& budget) {
  CheckResult result{.formula = property.formula};
  result.name = property.name;
  result.line = property.line;
  try {
    decide(model, result, budget);
  } catch (const LimitReached& limit) {
    result.limit = limit.what();
  }
  return result;
}

std::string count_states(const Model& model, const Budget& budget) {
  const ModelCircuit form(model);
  engine::SymbolicSystem system(form.circuit, form.latches(), {}, budget);
  // The circuit has one more state, before the model's first.
  return mpz_class(mpz_class(system.count(system.reachable())) - 1).get_str();
}

}  // namespace microtome::requirements
