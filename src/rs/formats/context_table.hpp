#pragma once

#include <vector>

#include "rs/model/model.hpp"

namespace microtome::rs {

/// Whether some line holds values such as 0, 1 or TRUE where a list of contexts would hold names.
bool is_context_table(const Model& model, const Source& source);

/// A spreadsheet with a column for each entity and a row for each step, or the other way round.
/// Adds the entities that have a column to `columns`.
std::vector<OfferId> read_context_table(Model& model, const Source& source, std::vector<EntityId>& columns,
                                        Warnings& warnings);

}  // namespace microtome::rs
