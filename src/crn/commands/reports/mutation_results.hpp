#pragma once

#include "crn/suite/kill_matrix.hpp"
#include "output/report.hpp"

namespace microtome::crn {

/// The result of `mutate`.
struct MutationResults {
  const Suite& suite;
  const Plan& plan;
  /// The original's, and then each mutant's.
  std::vector<Results> results;
  KillMatrix matrix;
  std::uint64_t firing_limit = 0;
};

/// `mutated` must outlive the report.
Report mutation_report(const MutationResults& mutated);

}  // namespace microtome::crn
