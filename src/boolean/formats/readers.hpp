// The readers of Boolean networks. Each gives a model with rules, and no reactions yet.
#pragma once

#include "rs/model/model.hpp"
#include "support/budget.hpp"
#include "support/sample.hpp"

namespace microtome::boolean {

rs::Model read_bnet(const Source& source, Warnings& warnings, const Budget& budget);
rs::Model read_aeon(const Source& source, Warnings& warnings, const Budget& budget);
rs::Model read_booleannet(const Source& source, Warnings& warnings, const Budget& budget);
/// Rules as papers print them: "A = B AND NOT C", or "A: B & !C".
rs::Model read_rules(const Source& source, Warnings& warnings, const Budget& budget);
rs::Model read_boolsim(const Source& source, Warnings& warnings, const Budget& budget);
/// Signed edges, as Cytoscape and CellNOpt save them.
rs::Model read_sif(const Source& source, Warnings& warnings, const Budget& budget);
/// Whether the lines are such edges, whatever the file is called.
bool is_edge_list(const Sample& sample);
rs::Model read_cnet(const Source& source, Warnings& warnings, const Budget& budget);
rs::Model read_ginml(const Source& source, Warnings& warnings, const Budget& budget);
/// A .bnd file with its .cfg files, which apply in order.
rs::Model read_configured_maboss(const Source& source, std::span<const Source> configurations, Warnings& warnings,
                                 const Budget& budget);
rs::Model read_maboss(const Source& source, Warnings& warnings, const Budget& budget);
rs::Model read_sbml_qual(const Source& source, Warnings& warnings, const Budget& budget);

/// Puts a rule such as "A = B & !C" in the place of the model's own. All of its names must be the model's.
void replace_rule(rs::Model& model, const Source& rule, Warnings& warnings, const Budget& budget);

}  // namespace microtome::boolean
