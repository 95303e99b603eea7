#pragma once

#include "crn/formats/atom_reader.hpp"

namespace microtome::crn {

/// The condition on the initial counts without which a formula would hold for want of a premise, wherever in the
/// formula that premise stands. A case that does not meet it is no pass.
Expression precondition_of(const WrittenFormula& written, const TestVariables& variables);

/// What is left after the premises at the front, which the precondition takes over whole.
logic::Formula oracle_of(const WrittenFormula& written, const TestVariables& variables);

}  // namespace microtome::crn
