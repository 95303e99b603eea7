#include "cspoz/model/run.hpp"

#include <algorithm>

#include "logic/lasso.hpp"
#include "support/text.hpp"

namespace microtome::cspoz {
namespace {

bool all_hold(const std::vector<Term>& predicates, std::span<const Number> frame) {
  return std::ranges::all_of(predicates, [&](const Term& predicate) { return evaluate(predicate, frame) == 1; });
}

bool are_typed(const std::vector<Variable>& variables, const std::vector<Number>& values) {
  return std::ranges::equal(variables, values, [](const Variable& variable, Number value) {
    return value >= variable.type.low && value <= variable.type.high;
  });
}

bool schema_allows(const Class& spec, const Operation& operation, const std::vector<Number>& before,
                   const std::vector<Number>& arguments, const std::vector<Number>& after) {
  if (!are_typed(spec.variables, after) || !are_typed(operation.parameters, arguments)) return false;
  for (VariableId variable = 0; variable < before.size(); ++variable) {
    if (before[variable] != after[variable] && std::ranges::count(operation.changes, variable) == 0) return false;
  }
  std::vector<Number> frame = before;
  frame.insert(frame.end(), after.begin(), after.end());
  frame.insert(frame.end(), arguments.begin(), arguments.end());
  return all_hold(operation.conjuncts, frame) && all_hold(spec.invariants, after);
}

}  // namespace

bool is_initial(const Class& spec, const std::vector<Number>& values) {
  return schema_allows(spec, spec.init, values, {}, values);
}

bool is_step(const Class& spec, const State& from, const Action& action, const State& to) {
  const ControlPoint& point = spec.control.points[from.point];
  const bool halts = point.diverges && action.channel == internal && to.point == spec.control.halt();
  const auto fits = [&](const ControlEdge& edge) {
    return edge.channel == action.channel && edge.target == to.point;
  };
  if (!halts && std::ranges::none_of(point.edges, fits)) return false;
  if (action.channel == internal) return from.values == to.values;
  return schema_allows(spec, spec.operations[action.channel], from.values, action.arguments, to.values);
}

bool is_run(const Class& spec, const Run& run) {
  if (run.states[0].point != 0 || !is_initial(spec, run.states[0].values)) return false;
  for (std::size_t i = 0; i < run.actions.size(); ++i) {
    if (!is_step(spec, run.states[i], run.actions[i], run.states[i + 1])) return false;
  }
  if (!run.loop_start) return true;
  State repeated = run.states[*run.loop_start];
  for (const VariableId variable : run.drifting) repeated.values[variable] = run.states.back().values[variable];
  return repeated == run.states.back();
}

bool satisfies(const Run& run, const Property& property) {
  std::vector<std::size_t> seen;
  std::size_t loop_start = 0;
  for (std::size_t i = 0; i < run.actions.size(); ++i) {
    if (i == run.loop_start) loop_start = seen.size();
    if (run.actions[i].channel != internal) seen.push_back(i);
  }
  if (run.stops) {
    loop_start = seen.size();
    seen.push_back(run.actions.size());
  }
  return logic::holds_on_lasso(property.formula, seen.size(), loop_start, [&](std::size_t at, logic::AtomId id) {
    const Atom& atom = property.atoms[id];
    if (!atom.channel) return evaluate(atom.predicate, run.states[seen[at]].values) == 1;
    return seen[at] < run.actions.size() && run.actions[seen[at]].channel == *atom.channel;
  });
}

std::string action_text(const Class& spec, const Action& action) {
  if (action.channel == internal) return "τ";
  const Operation& operation = spec.operations[action.channel];
  std::string text = operation.name;
  for (std::size_t i = 0; i < action.arguments.size(); ++i) {
    const Number value = action.arguments[i];
    text += "." + (value == unset ? "_" : value_text(spec, value, operation.parameters[i].type.sort));
  }
  return text;
}

std::string values_text(const Class& spec, const State& state, const State* before) {
  std::vector<std::string> texts;
  for (std::size_t i = 0; i < state.values.size(); ++i) {
    if (before != nullptr && before->values[i] == state.values[i]) continue;
    texts.push_back(spec.variables[i].name + " = " +
                    value_text(spec, state.values[i], spec.variables[i].type.sort));
  }
  return join(texts);
}

}  // namespace microtome::cspoz
