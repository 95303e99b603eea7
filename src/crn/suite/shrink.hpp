#pragma once

#include "crn/suite/runner.hpp"

namespace microtome::crn {

struct FailedCase {
  Case concrete;
  Outcome outcome;
};

/// The sum of all counts, primed ones included.
double size_of(const Case& concrete);

/// A case with smaller counts that meets the precondition and still fails, or `failed` itself.
FailedCase shrink(const Runner& runner, const Test& test, FailedCase failed);

}  // namespace microtome::crn
