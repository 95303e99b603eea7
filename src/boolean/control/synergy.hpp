// Compares each set of changes in a screen with its parts.
#pragma once

#include "boolean/control/experiments.hpp"

namespace microtome::boolean {

struct ScreenRow {
  rs::Changes changes;
  bool is_asked = false;
  Outcome outcome;
  /// For a set of several changes: how far its score lies below that of every part, or above it. This is the
  /// excess over the highest single agent. It is 0 between the parts, and within the sampling error.
  std::optional<double> synergy;
};

/// The first row has no changes, and each set comes after its parts.
void add_synergies(std::vector<ScreenRow>& rows);

/// The places of the rows whose outcome differs from that of each of their parts and of the first row, the largest
/// change of the score first.
std::vector<std::size_t> ranked_rows(const std::vector<ScreenRow>& rows, std::uint64_t runs);

/// A screen makes many comparisons, so the bar is as high as three standard errors.
bool scores_differ(const Outcome& one, const Outcome& other);

}  // namespace microtome::boolean
