#include "requirements/model/words.hpp"

#include <fmt/core.h>

#include <set>

#include "support/text.hpp"

namespace microtome::requirements {

std::string fact_text(const Model& model, VariableId variable, Value value, bool of_past) {
  const Variable& one = model.variables[variable];
  return fmt::format("the {} {} {}", one.name, of_past ? "was" : "is", one.domain[value].text());
}

std::string facts_text(const Model& model, std::span<const logic::AtomId> comparisons, const State& state) {
  std::set<std::pair<VariableId, bool>> read;
  for (const logic::AtomId id : comparisons)
    read.emplace(model.comparisons[id].variable, model.comparisons[id].of_past);
  std::vector<std::string> facts;
  for (const auto& [variable, of_past] : read) {
    const Variable& one = model.variables[variable];
    if (!of_past && read.contains({variable, true})) continue;
    if (!of_past) {
      facts.push_back(fact_text(model, variable, state.now[variable]));
    } else if (state.past[variable] == state.now[variable]) {
      facts.push_back(fmt::format("the {} stays {}", one.name, one.domain[state.now[variable]].text()));
    } else {
      facts.push_back(fmt::format("the {} changes from {} to {}", one.name,
                                  one.domain[state.past[variable]].text(),
                                  one.domain[state.now[variable]].text()));
    }
  }
  return prose_list(facts);
}

std::string formula_text(const Model& model, const logic::Formula& formula) {
  return logic::to_text(formula, [&](logic::AtomId id) {
    constexpr std::array signs{"=", "<", "<=", ">", ">="};
    const Comparison& one = model.comparisons[id];
    return fmt::format("({}{} {} {})", one.of_past ? "previous " : "", model.variables[one.variable].name,
                       signs[static_cast<std::size_t>(one.relation)], one.constant.text());
  });
}

std::string reason_text(const Model& model, std::span<const State> run, std::size_t step, VariableId variable) {
  const Variable& one = model.variables[variable];
  if (step == 0)
    return one.initial ? "as it is initially" : one.is_input ? "as an input" : "since it may start with any value";
  if (const Requirement* const requirement = requirement_for(model, variable, run[step - 1])) {
    const bool overflows = !result_of(model, *requirement->action_on(variable), run[step - 1].now[variable]);
    return overflows ? fmt::format("since {} would take it out of its range", requirement->name)
                     : "by " + requirement->name;
  }
  if (one.is_input) return "as an input";
  return one.keeps_its_value == true ? "since it keeps its value" : "since no requirement applies";
}

std::string step_text(const Model& model, std::span<const State> run, std::size_t step) {
  std::vector<std::string> parts;
  for (VariableId variable = 0; variable < model.variables.size(); ++variable) {
    const Variable& one = model.variables[variable];
    const Value value = run[step].now[variable];
    if (step == 0) {
      parts.push_back(fact_text(model, variable, value));
    } else if (value != run[step].past[variable]) {
      parts.push_back(fmt::format("the {} becomes {}, {}", one.name, one.domain[value].text(),
                                  reason_text(model, run, step, variable)));
    }
  }
  if (step == 0) return "At first " + prose_list(parts) + ".";
  return parts.empty() ? "Nothing changes." : "T" + join(parts, "; ").substr(1) + ".";
}

}  // namespace microtome::requirements
