#pragma once

#include "command/format.hpp"
#include "crn/model/network.hpp"

namespace microtome::crn {

struct NetworkOptions {
  /// Take only the constant of each SBML law, and make the propensity from the reactants.
  bool mass_action = false;
  /// See Network::halved.
  bool halved = false;
};

/// Reads .crn or SBML core, as `format` says.
Network read_network(const Source& source, command::Format format, const NetworkOptions& options,
                     Warnings& warnings);

/// Reads SBML core, with each law as it is written.
Network read_sbml_network(const Source& source, Warnings& warnings);

}  // namespace microtome::crn
