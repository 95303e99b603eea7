// The experiment that best tells some repairs apart.
#pragma once

#include "boolean/repair/search.hpp"

namespace microtome::boolean {

struct SeparatingExperiment {
  /// What to do, and when to look. It has no observations.
  Case row;
  std::vector<Readout> readouts;
  /// By repair, and then by read-out: the levels that it may have.
  std::vector<std::vector<std::vector<int>>> outcomes;
};

/// Among the table's conditions with at most one more change, the one in which up to three read-outs tell the most
/// pairs of the first ten repairs apart. Its outcomes are exact. Nothing if none of those that were tried does.
std::optional<SeparatingExperiment> separating_experiment(std::span<const Repair> repairs, const Goals& goals,
                                                          const Budget& budget);

}  // namespace microtome::boolean
