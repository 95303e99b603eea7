#pragma once

#include <vector>

#include "rs/model/model.hpp"

namespace microtome::rs {

/// A name that a context supplies and no reaction mentions. Most often it is a slip of the pen.
struct IdleName {
  EntityId entity = 0;
  /// Up to three entities that may have been meant, the likeliest first.
  std::vector<EntityId> suggestions;
};

/// Those that the processes reachable from `roots` supply.
std::vector<IdleName> idle_names(const Model& model, std::vector<ProcessId> roots);

/// Pairs of entities whose names differ only by case, the earlier first.
std::vector<std::pair<EntityId, EntityId>> pairs_differing_in_case(const Model& model);

}  // namespace microtome::rs
