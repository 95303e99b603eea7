#include "requirements/model/model.hpp"

namespace microtome::requirements {

std::optional<Value> Variable::value_of(const Constant& constant) const {
  const auto found = constant.number && domain[0].number && domain.back().number
                         ? std::ranges::lower_bound(domain, constant)
                         : std::ranges::find(domain, constant);
  return found != domain.end() && *found == constant ? std::optional<Value>(found - domain.begin()) : std::nullopt;
}

void Variable::add_number(std::int64_t number) {
  const std::optional<Constant> first = initial ? std::optional(domain[*initial]) : std::nullopt;
  for (const std::int64_t near : {number - 1, number, number + 1}) {
    const auto place = std::ranges::lower_bound(domain, Constant{near});
    if (place == domain.end() || place->number != near) domain.insert(place, {near});
  }
  if (first) initial = value_of(*first);
}

bool Comparison::holds_of(const Constant& value) const {
  switch (relation) {
    case Relation::Lower: return value < constant;
    case Relation::LowerOrEqual: return value <= constant;
    case Relation::Greater: return value > constant;
    case Relation::GreaterOrEqual: return value >= constant;
    default: return value == constant;
  }
}

const Action* Requirement::action_on(VariableId variable) const {
  const auto found = std::ranges::find(actions, variable, &Action::variable);
  return found != actions.end() ? &*found : nullptr;
}

bool Model::has_past(VariableId variable) const {
  return std::ranges::any_of(comparisons,
                             [&](const Comparison& one) { return one.of_past && one.variable == variable; });
}

bool holds_in(const Model& model, const logic::Formula& assertion, const State& state) {
  return logic::evaluate(assertion, [&](logic::AtomId id) {
    const Comparison& comparison = model.comparisons[id];
    const Value value = (comparison.of_past ? state.past : state.now)[comparison.variable];
    return comparison.holds_of(model.variables[comparison.variable].domain[value]);
  });
}

std::optional<Value> result_of(const Model& model, const Action& action, Value before) {
  const Variable& variable = model.variables[action.variable];
  return variable.value_of(action.adds ? Constant{*variable.domain[before].number + *action.constant.number}
                                       : action.constant);
}

const Requirement* requirement_for(const Model& model, VariableId variable, const State& state) {
  const auto first = std::ranges::find_if(model.requirements, [&](const Requirement& requirement) {
    return requirement.action_on(variable) != nullptr && holds_in(model, requirement.condition, state);
  });
  return first != model.requirements.end() ? &*first : nullptr;
}

std::optional<Value> next_value(const Model& model, VariableId variable, const State& state) {
  const Value before = state.now[variable];
  if (const Requirement* const requirement = requirement_for(model, variable, state))
    return result_of(model, *requirement->action_on(variable), before).value_or(before);
  return model.variables[variable].keeps_its_value == true ? std::optional(before) : std::nullopt;
}

bool is_run(const Model& model, std::span<const State> states) {
  for (std::size_t step = 0; step < states.size(); ++step) {
    const State& state = states[step];
    if (state.past != states[step == 0 ? 0 : step - 1].now) return false;
    for (VariableId variable = 0; variable < model.variables.size(); ++variable) {
      const std::optional<Value> due =
          step == 0 ? model.variables[variable].initial : next_value(model, variable, states[step - 1]);
      if (due.value_or(state.now[variable]) != state.now[variable]) return false;
    }
  }
  return true;
}

}  // namespace microtome::requirements
