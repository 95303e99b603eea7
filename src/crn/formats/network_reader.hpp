#pragma once

#include "crn/model/network.hpp"
#include "command/format.hpp"

namespace microtome::formats {

struct NetworkOptions {
  /// Take only the constant of each SBML law, and make the propensity from the reactants.
  bool mass_action = false;
  /// See Network::halved.
  bool halved = false;
};

/// Reads .crn or SBML core, as `format` says.
crn::Network read_network(const Source& source, Format format, const NetworkOptions& options, Warnings& warnings);

/// Reads SBML core, with each law as it is written.
crn::Network read_sbml_network(const Source& source, Warnings& warnings);

}  // namespace microtome::formats
