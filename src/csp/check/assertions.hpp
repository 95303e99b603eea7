#pragma once

#include "csp/check/checker.hpp"

namespace microtome::csp {

/// Checks the assertions, two at a time if there are threads for that, and adds their results in order. A mistake
/// in the script is thrown once the results before it have been added.
void check_assertions(const Script& script, std::span<const Assertion> assertions, Engine engine,
                      const Budget& budget, std::vector<AssertionResult>& results, Warnings& warnings);

}  // namespace microtome::csp
