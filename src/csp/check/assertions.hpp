#pragma once

#include "csp/check/checker.hpp"

namespace microtome::csp {

/// Checks the assertions, two at a time if there are threads for that, and adds their results in order. A mistake
/// in the script is thrown once the results before it have been added.
void check_assertions(Evaluator& evaluator, std::span<const Assertion> assertions, Engine engine,
                      std::vector<AssertionResult>& results, Warnings& warnings);

}  // namespace microtome::csp
