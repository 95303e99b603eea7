// The readers of the formats of reaction systems.
#pragma once

#include "rs/model/model.hpp"
#include "support/budget.hpp"

namespace microtome::rs {

Model read_rxs(const Source& source, Warnings& warnings);
/// The text format of brsim, HERESY and cl-rs, in columns or with arrows.
Model read_brsim(const Source& source);
/// BioResolve's Prolog facts. Clauses that it does not know are passed over.
Model read_bioresolve(const Source& source, Warnings& warnings);
/// Replaces the environment. The text is a context process, a table with a column for each entity,
/// or a line for each step.
Warnings read_environment(Model& model, const Source& source, bool is_file);

/// A network's inputs, and each node whose rule is only itself.
BitSet nodes_that_keep_their_value(const Model& model);
/// Such a node that a context schedules follows the schedule, and so stops keeping its value.
void release_inputs(Model& model, const std::vector<EntityId>& scheduled);

/// For a model whose format nobody named: warns of names that show that the guess may be wrong.
void warn_of_doubtful_guess(const Model& model, std::string_view format, Warnings& warnings);

/// Warns of each name that the environment supplies and no reaction mentions.
void warn_of_idle_supplies(const Model& model, Warnings& warnings);

}  // namespace microtome::rs
