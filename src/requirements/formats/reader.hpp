#pragma once

#include "requirements/model/runs.hpp"

namespace microtome::requirements {

Model read_requirements(const Source& source);

/// A table with a column for each of some variables, and a row for each step from 0 on. A blank cell repeats the
/// one above it. An input that can be anything gets the values that the table has for it.
Schedule read_schedule(const Source& source, Model& model);

}  // namespace microtome::requirements
