#include "requirements/model/runs.hpp"

#include <set>

#include "support/random.hpp"

namespace microtome::requirements {

Run simulate(const Model& model, const Schedule& schedule, std::size_t steps, std::uint64_t seed,
             const Budget& budget) {
  Random random(seed);
  Run run;
  for (std::size_t step = 0; step <= steps; ++step) {
    budget.poll({"steps simulated", step, steps});
    State state;
    for (VariableId id = 0; id < model.variables.size(); ++id) {
      const Variable& variable = model.variables[id];
      std::optional<Value> value = step == 0 ? variable.initial : next_value(model, id, run.states.back());
      if (!value && step < schedule.size() && schedule[step].contains(id)) value = schedule[step].at(id);
      run.made_choices = run.made_choices || (!value && variable.domain.size() > 1);
      state.now.push_back(value ? *value : static_cast<Value>(random.below(variable.domain.size())));
    }
    state.past = step == 0 ? state.now : run.states.back().now;
    run.states.push_back(std::move(state));
  }
  return run;
}

std::vector<logic::AtomId> deciding_comparisons(const Model& model, const logic::Formula& assertion,
                                                const State& state) {
  return logic::deciding_atoms(assertion,
                               [&](logic::AtomId id) { return holds_in(model, logic::atom(id), state); });
}

std::vector<Cause> causes_of(const Model& model, std::span<const State> run, std::size_t step,
                             const logic::Formula& assertion) {
  std::set<Cause> causes;
  const auto add_those_of = [&](const logic::Formula& condition, std::size_t at) {
    for (const logic::AtomId id : deciding_comparisons(model, condition, run[at])) {
      const Comparison& comparison = model.comparisons[id];
      causes.insert({comparison.of_past && at > 0 ? at - 1 : at, comparison.variable});
    }
  };
  add_those_of(assertion, step);
  // Each cause adds only earlier ones, which the walk from the latest has still to meet.
  for (auto next = causes.end(); next != causes.begin();) {
    const auto [at, variable] = *--next;
    if (at == 0) continue;
    const Requirement* const requirement = requirement_for(model, variable, run[at - 1]);
    if (requirement != nullptr) add_those_of(requirement->condition, at - 1);
    const bool reads_itself = requirement != nullptr ? requirement->action_on(variable)->adds
                                                     : model.variables[variable].keeps_its_value == true;
    if (reads_itself) causes.insert({at - 1, variable});
  }
  return {causes.begin(), causes.end()};
}

}  // namespace microtome::requirements
