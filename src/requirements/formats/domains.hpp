#pragma once

#include "requirements/model/model.hpp"

namespace microtome::requirements {

/// What a sentence such as "The counter ranges from 0 to 6" says.
struct StatedRange {
  std::int64_t least = 0;
  std::int64_t most = 0;
  Place place;
};

/// Widens a variable's domain from the constants that are mentioned with it to all the values that it can take.
void complete_domain(Model& model, VariableId id, const std::optional<StatedRange>& range);

}  // namespace microtome::requirements
