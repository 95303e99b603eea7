// How much an edit changes what a model does, beyond the experiments.
#pragma once

#include "boolean/repair/lane_runs.hpp"

namespace microtome::boolean {

/// Some seeded runs of a plain model: of a network from random states, and of a reaction system from its own start
/// under random contexts.
class SampleRuns {
 public:
  SampleRuns(const Draft& original, const Budget& budget);

  /// For each of the lanes' `count` edits, the share of the values that differ from the original's.
  std::vector<double> changes_in(LaneRuns& lanes, std::size_t count) const;

 private:
  std::vector<Probe> runs_;
  std::vector<std::vector<Space>> results_;
};

}  // namespace microtome::boolean
