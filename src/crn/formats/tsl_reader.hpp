#pragma once

#include "crn/suite/partition.hpp"

namespace microtome::crn {

/// Reads the Test Specification Language. A category is named for an input, or is "Input_2" for the second, or
/// else gives the cap. A choice is bound by [value ...], or else by the words of its name, as in "Small_even".
Partition read_tsl(const Source& source, const Suite& suite);

}  // namespace microtome::crn
