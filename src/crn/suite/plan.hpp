#pragma once

#include <optional>
#include <vector>

#include "crn/suite/follow_up.hpp"

namespace microtome::crn {

/// Inputs on offer, from a partition, a table or the command line.
struct Candidate {
  Case base;
  GivenCounts follow_up;
  /// The name of the one test that it is meant for. Empty for all.
  std::string test;
};

/// The cases of each test.
struct Plan {
  struct Entry {
    std::size_t test = 0;
    std::size_t index = 0;
  };
  /// By test.
  std::vector<std::vector<Case>> cases;
  /// By test, the candidates that did not meet its precondition.
  std::vector<std::size_t> unmet;
  /// The cases that have the same base inputs, and so can share runs. A group is the unit of work.
  std::vector<std::vector<Entry>> groups;
};

/// A test may be left with no cases; require_cases refuses that.
Plan plan_cases(const Suite& suite, std::span<const Candidate> candidates, const Budget& budget);

void require_cases(const Suite& suite, const Plan& plan);

/// The plan with only those groups for which `is_kept` is not 0. Cases and groups keep their order.
Plan part_of(const Plan& plan, std::span<const char> is_kept);

}  // namespace microtome::crn
