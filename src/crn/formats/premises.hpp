#pragma once

#include "crn/formats/atom_reader.hpp"

namespace microtome::formats {

/// The condition on the initial counts without which a formula would hold for want of a premise, wherever in the
/// formula that premise stands. A case that does not meet it is no pass.
crn::Expression precondition_of(const WrittenFormula& written, const crn::TestVariables& variables);

/// What is left after the premises at the front, which the precondition takes over whole.
logic::Formula oracle_of(const WrittenFormula& written, const crn::TestVariables& variables);

}  // namespace microtome::formats
