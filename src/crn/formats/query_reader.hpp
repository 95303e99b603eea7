#pragma once

#include "crn/exact/measures.hpp"
#include "crn/suite/suite.hpp"

namespace microtome::crn {

/// Reads a question in PRISM's notation, such as "P=? [F<=5 X == 0]". Nothing if the text does not start as one.
std::optional<Query> read_query(const Source& source, const Suite& suite);

}  // namespace microtome::crn
