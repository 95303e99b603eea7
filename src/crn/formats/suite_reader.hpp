#pragma once

#include <functional>
#include <optional>
#include <string>

#include "crn/suite/suite.hpp"

namespace microtome::crn {

/// A file that a suite names.
struct NamedFile {
  /// Joined to the suite's own folder.
  std::string path;
  Place place;
};

struct SuiteFile {
  Suite suite;
  std::optional<NamedFile> partition;
  std::optional<NamedFile> cases;
  std::optional<NamedFile> mutants;
};

struct ModelChoice {
  /// Reads the network that the suite names.
  std::function<Network(const NamedFile&)> load;
  /// Takes that network's place. It may have lost an input, as a mutant may, which then does nothing.
  std::optional<Network> replacement;
};

/// Reads a .tests file.
SuiteFile read_suite(const Source& source, ModelChoice model, Warnings& warnings);
/// Reads the files that a suite names, and nothing else of it.
void read_files_of_suite(const Source& source, const FileReader& read);

/// Reads "2, 4, 100", and gives the times in rising order.
std::vector<double> read_times(const Source& source);

}  // namespace microtome::crn
