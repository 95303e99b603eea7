// States, steps and formulas in English.
#pragma once

#include "requirements/model/model.hpp"

namespace microtome::requirements {

/// "the counter is 6", or with `of_past` "the counter was 6".
std::string fact_text(const Model& model, VariableId variable, Value value, bool of_past = false);
/// What the state says of the variables that these comparisons read.
std::string facts_text(const Model& model, std::span<const logic::AtomId> comparisons, const State& state);
/// The formula with its brackets, as it was understood.
std::string formula_text(const Model& model, const logic::Formula& formula);

/// Why a variable has its value at a step of a run, as in "by Requirement 4" or "as an input".
std::string reason_text(const Model& model, std::span<const State> run, std::size_t step, VariableId variable);
/// What happens at a step: all of the first state, and after that what changes and why.
std::string step_text(const Model& model, std::span<const State> run, std::size_t step);

}  // namespace microtome::requirements
