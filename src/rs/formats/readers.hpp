// The readers of every format that holds a reaction system or a Boolean network.
#pragma once

#include "command/format.hpp"
#include "rs/model/model.hpp"
#include "support/budget.hpp"

namespace microtome::formats {

/// Reads any of them.
rs::Model read_reaction_system(const Source& source, Format format, Warnings& warnings, const Budget& budget);

rs::Model read_rxs(const Source& source, Warnings& warnings);
/// The text format of brsim, HERESY and cl-rs, in columns or with arrows.
rs::Model read_brsim(const Source& source);
/// BioResolve's Prolog facts. Clauses that it does not know are passed over.
rs::Model read_bioresolve(const Source& source, Warnings& warnings);
rs::Model read_bnet(const Source& source, Warnings& warnings, const Budget& budget);
rs::Model read_aeon(const Source& source, Warnings& warnings, const Budget& budget);
rs::Model read_booleannet(const Source& source, Warnings& warnings, const Budget& budget);
/// Rules as papers print them: "A = B AND NOT C", or "A: B & !C".
rs::Model read_rules(const Source& source, Warnings& warnings, const Budget& budget);
rs::Model read_boolsim(const Source& source, Warnings& warnings, const Budget& budget);
rs::Model read_cnet(const Source& source, Warnings& warnings, const Budget& budget);
rs::Model read_sbml_qual(const Source& source, Warnings& warnings, const Budget& budget);

/// Replaces the environment. The text is a context process, a table with a column for each entity,
/// or a line for each step.
Warnings read_environment(rs::Model& model, const Source& source, bool is_file);

/// A network's inputs, and each node whose rule is only itself.
BitSet nodes_that_keep_their_value(const rs::Model& model);
/// Such a node that a context schedules follows the schedule, and so stops keeping its value.
void release_inputs(rs::Model& model, const std::vector<rs::EntityId>& scheduled);

/// For a model whose format nobody named: warns of names that show that the guess may be wrong.
void warn_of_doubtful_guess(const rs::Model& model, Format format, Warnings& warnings);

/// Warns of each name that the environment supplies and no reaction mentions.
void warn_of_idle_supplies(const rs::Model& model, Warnings& warnings);

}  // namespace microtome::formats
