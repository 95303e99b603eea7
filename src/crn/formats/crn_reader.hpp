#pragma once

#include <functional>

#include "crn/model/network.hpp"
#include "support/scanner.hpp"

namespace microtome::formats {

/// Reads a .crn file.
crn::Network read_crn(const Source& source, Warnings& warnings);

/// Reads one side of a reaction. `read_species` reads a name, and gives its number.
crn::Complex read_complex(Scanner& in, std::uint32_t most_copies,
                          const std::function<crn::SpeciesId(Scanner&)>& read_species);

/// Reads the name of a species that `network` has.
crn::SpeciesId read_known_species(Scanner& in, const crn::Network& network);

/// Reads a number of molecules, which may be written as 1e6.
double read_count(Scanner& in);

}  // namespace microtome::formats
