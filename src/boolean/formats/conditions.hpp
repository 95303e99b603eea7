// Tables of experimental conditions. A column that is named after an input sets it, `knockout` and `force` list
// nodes, and `condition` names the row.
#pragma once

#include "boolean/model/readouts.hpp"

namespace microtome::boolean {

struct Condition {
  /// Empty if the row has none.
  std::string name;
  /// The inputs that it sets.
  Facts inputs;
  rs::Changes changes;
};

/// The columns of other nodes hold observations, and are passed over.
std::vector<Condition> read_conditions(const Source& source, const rs::Model& model, const Network& network,
                                       Warnings& warnings);

}  // namespace microtome::boolean
