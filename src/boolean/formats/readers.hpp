// The readers of Boolean networks. Each lowers its network to a reaction system.
#pragma once

#include "rs/model/model.hpp"
#include "support/budget.hpp"

namespace microtome::boolean {

rs::Model read_bnet(const Source& source, Warnings& warnings, const Budget& budget);
rs::Model read_aeon(const Source& source, Warnings& warnings, const Budget& budget);
rs::Model read_booleannet(const Source& source, Warnings& warnings, const Budget& budget);
/// Rules as papers print them: "A = B AND NOT C", or "A: B & !C".
rs::Model read_rules(const Source& source, Warnings& warnings, const Budget& budget);
rs::Model read_boolsim(const Source& source, Warnings& warnings, const Budget& budget);
rs::Model read_cnet(const Source& source, Warnings& warnings, const Budget& budget);
rs::Model read_sbml_qual(const Source& source, Warnings& warnings, const Budget& budget);

}  // namespace microtome::boolean
