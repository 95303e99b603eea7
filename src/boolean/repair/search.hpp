// Finds the fewest edits that make a model meet its goals.
//
// Sizes are tried in rising order. Every repair has an edit among the suspects of each failure, so the search
// branches on those of one failure, and takes the last edit from those that all failures share. Lanes rule out
// nearly all last edits. The checker verifies the rest in the order of their rank, and each one that it rejects
// gives the lanes a further run to try.
#pragma once

#include "boolean/repair/examiner.hpp"

namespace microtome::boolean {

struct RepairQuery {
  std::size_t most_edits = 3;
  std::size_t most_repairs = 10;
  /// The search gives up after about this much work, in the units of LaneRuns.
  std::uint64_t allowance = UINT64_MAX;
};

struct Repair {
  Draft draft;
  /// Over all its edits.
  unsigned novelty = 0;
  /// The share of the values in some sample runs that differ from the original's. Nothing for a model with delays
  /// or levels.
  std::optional<double> change;
  std::vector<Doubt> doubts;
};

struct Repairs {
  /// The goals that the model as it is does not meet, in rising order.
  std::vector<std::size_t> unmet;
  /// All have the least number of edits. The best comes first.
  std::vector<Repair> found;
  /// There is no repair of up to this many edits.
  std::size_t none_up_to = 0;
  /// Whether there is no other repair of that size.
  bool is_whole_list = false;
  /// Whether the allowance ran out, and else any limit that ended the search.
  bool gave_up = false;
  std::string limit;
  std::uint64_t edits_run = 0;
  std::uint64_t edits_checked = 0;
  std::vector<Node> long_rules;
};

/// A network must not have been multiplied out.
Repairs find_repairs(const rs::Model& model, const Goals& goals, const RepairQuery& query, const Budget& budget);

}  // namespace microtome::boolean
