#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "logic/formula.hpp"

namespace microtome::crn {

/// The truth of each atom of an oracle, a bit for each.
using Letter = std::uint64_t;

/// From `time` until the next change, the atoms have these values.
struct LetterChange {
  double time = 0;
  Letter letter = 0;
};

/// A state that lasts for less than the clock can tell is given the shortest time that it can, so windows see it.
void append_change(std::vector<LetterChange>& changes, double time, Letter letter);

/// From `from` up to, but not including, `to`.
struct Stretch {
  double from = 0;
  double to = 0;
};
/// The times at which something is true: stretches in rising order, of which no two touch.
using Signal = std::vector<Stretch>;

/// When `formula` holds on a run that has these changes and then stays as it is. The formula has no X.
Signal signal_of(const logic::Formula& formula, std::span<const LetterChange> changes);

bool holds_at(const Signal& signal, double time);

/// For a formula that is false at `time`, the moment that shows it: where G is first broken, or where the window
/// of F or U closes. Infinite if only the whole run shows it.
double moment_of_loss(const logic::Formula& formula, std::span<const LetterChange> changes, double time);

/// A moment, and the atoms whose values then are part of why a formula is false.
struct Evidence {
  double time = 0;
  std::vector<logic::AtomId> atoms;
};
/// For a formula that is false at `time`: when each premise held, and when what it called for did not.
std::vector<Evidence> evidence_of_loss(const logic::Formula& formula, std::span<const LetterChange> changes,
                                       double time);

/// How far past a moment the run must be known to tell whether `formula` holds then. May be infinite.
double lookahead_of(const logic::Formula& formula);

}  // namespace microtome::crn
