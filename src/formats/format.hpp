#pragma once

#include <string>
#include <string_view>

#include "support/source.hpp"

namespace microtome::formats {

enum class Format {
  Rxs,
  Brsim,
  BioResolve,
  Reactics,
  Bnet,
  Aeon,
  BooleanNet,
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

/// Tells the format from the content. The extension only settles what the content leaves open.
/// Throws InputError, naming the cause, for text that is in no format or could be in two.
Format detect_format(const Source& source);

}  // namespace microtome::formats
