#pragma once

#include "rs/perturb/trials.hpp"

namespace microtome::rs {

/// The sets of changes in the file of `screen --list`, one for each row. A cell is an entity to knock out, or a
/// verb and an entity, as in "force c". Below a header of such verbs, each column's cells name entities for its
/// verb. Throws InputError for a change that would undo a knock-out or forcing of the model.
std::vector<Changes> read_change_list(const Model& model, const Source& source, Warnings& warnings);

}  // namespace microtome::rs
