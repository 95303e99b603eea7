// Tables of experiments. A column that is named after an input sets it, `knockout` and `force` list nodes, and
// `condition` names the row. The column of any other node holds what was observed. CellNOpt's MIDAS files say the
// same with other headings.
#pragma once

#include <set>

#include "boolean/model/cases.hpp"

namespace microtome::boolean {

/// Passes over the observations. `is_input` is by node.
std::vector<Condition> read_conditions(const Source& source, const rs::Model& model,
                                       const std::vector<bool>& is_input, Warnings& warnings);

struct CaseTable {
  std::vector<Case> cases;
  /// The threshold, if any value was compared with it.
  std::optional<double> threshold;
  /// Of a MIDAS file: the times that stand for the long run, and how many values were measured earlier. Each
  /// read-out counts at the last time at which it was measured under its condition.
  std::set<double> times;
  std::size_t earlier_values = 0;
};

/// A measured value is on from `threshold` up. The contexts of a column `context` are added to the model.
CaseTable read_cases(const Source& source, rs::Model& model, std::optional<double> threshold, Warnings& warnings);

}  // namespace microtome::boolean
