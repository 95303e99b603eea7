#pragma once

#include "crn/model/network.hpp"
#include "support/source.hpp"

namespace microtome::crn {

/// Takes only the constant of each SBML law, and makes the propensity from the reactants.
void read_laws_as_mass_action(Network& network, Warnings& warnings);

/// Reads SBML core, with each law as it is written.
Network read_sbml_network(const Source& source, Warnings& warnings);

}  // namespace microtome::crn
