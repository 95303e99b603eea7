#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "support/source.hpp"

namespace microtome::command {

enum class Format {
  Rxs,
  Brsim,
  BioResolve,
  Reactics,
  Bnet,
  Aeon,
  BooleanNet,
  Rules,
  BoolSim,
  Cnet,
  SbmlQual,
  Crn,
  SbmlCore,
  TestSuite,
  Csp,
  CspOz,
  Shard,
};

/// Boolean networks are reaction systems once they are read.
enum class ModelKind { ReactionSystem, StochasticNetwork, TestSuite, Csp, CspOz, Shard };

ModelKind kind_of(Format format);
/// "a reaction system or Boolean network".
std::string_view describe(ModelKind kind);

/// The name that --format takes.
std::string_view name_of(Format format);
/// Throws InputError, with the names on offer, for an unknown one.
Format format_named(std::string_view name);
/// The format that a file to be written should have. Throws InputError for an unknown extension.
Format format_of_extension(std::string_view path);

/// The formats that a file with this extension may be in, the usual one first. None for .txt, .csv and the like.
std::vector<Format> formats_of_extension(std::string_view path);

/// Tells the format by an unmistakable opening, or else by a known extension, or else by a guess from the lines
/// that are no comments. Throws InputError for text in no format, and names a known format that is not read.
Format detect_format(const Source& source);

}  // namespace microtome::command
