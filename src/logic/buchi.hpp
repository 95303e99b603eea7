#pragma once

#include <cstdint>
#include <vector>

#include "logic/formula.hpp"
#include "support/budget.hpp"

namespace microtome::logic {

/// A bit for each acceptance set.
using Marks = std::uint64_t;
inline constexpr std::size_t most_acceptance_sets = 63;

struct BuchiEdge {
  /// Indices of the conditions that the step must satisfy, and of those that it must not.
  std::vector<std::uint32_t> required;
  std::vector<std::uint32_t> forbidden;
  std::uint32_t target = 0;
  Marks marks = 0;

  bool allows(const std::vector<bool>& letter) const;
};

/// A generalised Büchi automaton with acceptance on edges. It starts in state 0, and accepts a run on which
/// each of `all_marks` comes again and again.
struct BuchiAutomaton {
  /// The largest parts of the formula that are assertions.
  std::vector<Formula> conditions;
  /// By state.
  std::vector<std::vector<BuchiEdge>> edges;
  Marks all_marks = 0;

  /// The value of each condition on one step.
  std::vector<bool> letter(const Valuation& value_of) const;
};

/// Accepts exactly the runs that satisfy an LTL formula without time windows.
BuchiAutomaton buchi_automaton(const Formula& formula, const Budget& budget);

}  // namespace microtome::logic
