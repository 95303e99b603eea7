#include <fmt/core.h>

#include "engine/circuit/unroller.hpp"
#include "requirements/check/check.hpp"
#include "requirements/check/circuit.hpp"
#include "requirements/model/words.hpp"
#include "support/suggest.hpp"
#include "support/text.hpp"

namespace microtome::requirements {
namespace {

using engine::Signal;

constexpr LintRule overlap{"overlap", "Requirements that disagree"};
constexpr LintRule uncovered{"uncovered", "Cases that no requirement covers"};
constexpr LintRule overflow{"overflow", "Sums that leave their range"};
constexpr LintRule never_applies{"never-applies", "Requirements that never apply"};
constexpr LintRule never_assigned{"never-assigned", "Values that are never assigned"};
constexpr LintRule like_name{"like-name", "Names that are nearly the same"};

class Linter {
 public:
  Linter(const Model& model, const Budget& budget)
      : model_(model),
        form_(model),
        solver_(budget),
        unroller_(form_.circuit, solver_, engine::Unroller::From::AnyState) {}

  std::vector<Finding> run() {
    for (VariableId id = 0; id < model_.variables.size(); ++id) {
      if (!model_.variables[id].is_input) lint_variable(id);
      lint_names(id);
    }
    return std::move(findings_);
  }

 private:
  std::optional<State> state_where(Signal condition) {
    const engine::Literal literal = unroller_.at(condition, 0);
    return solver_.solve({literal}) ? std::optional(form_.state_in(unroller_.stimulus(1).start)) : std::nullopt;
  }

  /// The state, as far as the requirements read it.
  std::string situation(const State& state, const std::vector<const Requirement*>& requirements,
                        std::optional<VariableId> also = {}) const {
    std::vector<logic::AtomId> comparisons;
    for (const Requirement* requirement : requirements)
      std::ranges::copy(deciding_comparisons(model_, requirement->condition, state),
                        std::back_inserter(comparisons));
    const bool lacks_it = also && std::ranges::none_of(comparisons, [&](logic::AtomId id) {
                            return model_.comparisons[id].variable == also;
                          });
    return (lacks_it ? fact_text(model_, *also, state.now[*also]) + ", and " : "") +
           facts_text(model_, comparisons, state);
  }

  template <class IsWanted>
  Signal values_where(VariableId id, IsWanted&& is_wanted) {
    std::vector<Signal> signals;
    for (Value value = 0; value < model_.variables[id].domain.size(); ++value) {
      if (is_wanted(value)) signals.push_back(form_.has(id, value));
    }
    return form_.circuit.any(std::move(signals));
  }

  void lint_overlap(VariableId id, const Requirement& first, const Requirement& second) {
    const Action& one = *first.action_on(id);
    const Action& other = *second.action_on(id);
    const Signal differ = values_where(
        id, [&](Value value) { return result_of(model_, one, value) != result_of(model_, other, value); });
    const auto state = state_where(
        form_.circuit.all({differ, form_.signal_of(first.condition), form_.signal_of(second.condition)}));
    if (!state) return;
    findings_.push_back({&overlap, id,
                         second.place.diagnose(
                             fmt::format("{} and {} give the {} different values when {}", first.name, second.name,
                                         model_.variables[id].name, situation(*state, {&first, &second})),
                             "the earlier one wins; narrow a condition to say so")});
  }

  void lint_overflow(VariableId id, const Requirement& requirement, Signal is_overridden) {
    const Action& action = *requirement.action_on(id);
    const Signal overflows =
        form_.circuit.both(form_.signal_of(requirement.condition),
                           values_where(id, [&](Value value) { return !result_of(model_, action, value); }));
    std::optional<State> state = state_where(form_.circuit.both(overflows, !is_overridden));
    const bool matters = state.has_value();
    if (!state) state = state_where(overflows);
    if (!state) return;
    const Variable& variable = model_.variables[id];
    findings_.push_back(
        {&overflow, id,
         requirement.place.diagnose(
             fmt::format("{} takes the {} out of its range, {} to {}, when {}", requirement.name, variable.name,
                         variable.domain[0].text(), variable.domain.back().text(),
                         situation(*state, {&requirement}, id)),
             matters ? fmt::format("it then keeps its value; give it room with: The {} ranges from A to B.",
                                   variable.name)
                     : "an earlier requirement wins there, so this never happens")});
  }

  /// Any words make a new variable or a new value, so a slip is no error, and may make a property hold.
  void lint_names(VariableId id) {
    const Variable& variable = model_.variables[id];
    const std::vector<std::string> earlier =
        texts_of(std::span(model_.variables).first(id), [](const Variable& one) { return one.name; });
    const auto without_digits = [](std::string name) {
      std::erase_if(name, [](char c) { return c >= '0' && c <= '9'; });
      return name;
    };
    for (const std::string& near : earlier) {
      // Names that differ in a number, or in a last word of one letter, are more often a series.
      const bool is_series =
          without_digits(near) == without_digits(variable.name) || split_words(near).back().size() == 1;
      if (!is_series && edit_cost(near, variable.name) <= edit_cost("a", "b"))
        findings_.push_back(
            {&like_name, id,
             variable.place.diagnose(fmt::format("'{}' and '{}' are two variables", near, variable.name),
                                     "if they are meant to be one, mend the name")});
    }
    for (Value value = 0; value < variable.domain.size() && !variable.domain[value].number; ++value) {
      const Constant& words = variable.domain[value];
      const auto assigns_it = [&](const Requirement& one) {
        return one.action_on(id) != nullptr && one.action_on(id)->constant == words;
      };
      const auto asks_for_it = [&](const Comparison& one) { return one.variable == id && one.constant == words; };
      if (std::ranges::count(model_.variables, words.words, &Variable::name) > 0) {
        findings_.push_back(
            {&like_name, id,
             variable.place.diagnose(fmt::format("'{}' is a value of the {}, and not the variable of that name",
                                                 words.words, variable.name),
                                     "a requirement cannot copy one variable to another")});
      } else if (!variable.is_input && variable.initial && variable.initial != value &&
                 std::ranges::none_of(model_.requirements, assigns_it) &&
                 std::ranges::any_of(model_.comparisons, asks_for_it)) {
        findings_.push_back(
            {&never_assigned, id,
             variable.place.diagnose(
                 fmt::format("a sentence asks whether the {} is {}, which no requirement makes it", variable.name,
                             words.words),
                 "its values are " +
                     prose_list(texts_of(variable.domain, [](const Constant& one) { return one.text(); }), "and",
                                8))});
      }
    }
  }

  void lint_variable(VariableId id) {
    const Variable& variable = model_.variables[id];
    std::vector<const Requirement*> earlier;
    Signal is_covered = engine::low;
    for (const Requirement& requirement : model_.requirements) {
      if (requirement.action_on(id) == nullptr) continue;
      const Signal applies = form_.signal_of(requirement.condition);
      if (!state_where(form_.circuit.both(applies, !is_covered))) {
        findings_.push_back(
            {&never_applies, id,
             requirement.place.diagnose(fmt::format("{} never sets the {}", requirement.name, variable.name),
                                        state_where(applies) ? "earlier requirements cover all its cases"
                                                             : "its condition is never true")});
      } else {
        if (state_where(form_.circuit.both(applies, is_covered))) {
          for (const Requirement* first : earlier) lint_overlap(id, *first, requirement);
        }
        if (requirement.action_on(id)->adds) lint_overflow(id, requirement, is_covered);
      }
      is_covered = form_.circuit.either(is_covered, applies);
      earlier.push_back(&requirement);
    }
    if (const auto state = variable.keeps_its_value ? std::nullopt : state_where(!is_covered))
      findings_.push_back(
          {&uncovered, id,
           variable.place.diagnose(
               fmt::format("no requirement sets the {} when {}, so it then takes any of its {}", variable.name,
                           situation(*state, earlier), counted(variable.domain.size(), "value")),
               fmt::format("if that is not meant, add: Otherwise, the {} keeps its value.", variable.name))});
  }

  const Model& model_;
  ModelCircuit form_;
  engine::SatSolver solver_;
  engine::Unroller unroller_;
  std::vector<Finding> findings_;
};

}  // namespace

std::vector<Finding> lint(const Model& model, const Budget& budget) {
  return Linter(model, budget).run();
}

}  // namespace microtome::requirements
