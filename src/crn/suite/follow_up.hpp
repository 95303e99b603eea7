#pragma once

#include <optional>
#include <vector>

#include "crn/suite/suite.hpp"

namespace microtome::crn {

/// For each input, its primed count if that is given. May be empty.
using GivenCounts = std::vector<std::optional<double>>;

enum class Prefer { Random, Smallest };

/// `base` with a follow-up, if the test has one, so that the precondition holds. Nothing if the inputs do not meet
/// it or no follow-up is found. Tests with the same precondition get the same follow-up, and so share their runs.
std::optional<Case> meet_precondition(const Suite& suite, const Test& test, Case base, const GivenCounts& given,
                                      Prefer prefer = Prefer::Random);

}  // namespace microtome::crn
