#pragma once

#include "crn/suite/plan.hpp"

namespace microtome::crn {

/// Reads "A = 10, B = 5" into the initial counts of `network`.
void read_initial_counts(const Source& source, Network& network);

/// Reads "X1=3,X2=1,X1'=4". An input that is left out keeps the model's count. A species that is no input has its
/// initial count changed in the suite's network.
Candidate read_single_case(const Source& source, Suite& suite);

}  // namespace microtome::crn
