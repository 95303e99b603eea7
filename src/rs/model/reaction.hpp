#pragma once

#include <compare>
#include <cstdint>
#include <string>
#include <vector>

namespace microtome::rs {

using EntityId = std::uint32_t;
/// A reaction's place in its model; users see this plus one.
using ReactionId = std::uint32_t;
/// A concentration level. 0 is absence, and plain systems have only 0 and 1.
using Level = std::uint32_t;
using Step = std::uint64_t;

inline constexpr Level highest_level = UINT32_MAX;
inline constexpr std::uint32_t longest_delay = 2'000'000'000;

/// An entity at a level.
struct Amount {
  EntityId entity = 0;
  Level level = 1;
  auto operator<=>(const Amount&) const = default;
};

/// An entity at the level slope * x + base, where x is the reaction's multiplicity.
struct Term {
  EntityId entity = 0;
  Level base = 1;
  Level slope = 0;

  std::uint64_t level_at(std::uint64_t x) const { return slope * x + base; }
  auto operator<=>(const Term&) const = default;
};

/// Products of step j are in the results of steps j + first() to j + last().
struct Timing {
  std::uint32_t delay = 0;
  std::uint32_t duration = 1;

  Step first() const { return Step{delay} + 1; }
  Step last() const { return Step{delay} + duration; }
  bool is_immediate() const { return last() == 1; }
  auto operator<=>(const Timing&) const = default;
};

struct Reaction {
  std::vector<Term> reactants;
  /// An inhibitor blocks from its base level up; its slope is 0.
  std::vector<Term> inhibitors;
  std::vector<Term> products;
  Timing timing;
  std::string name;
  std::size_t line = 0;
  /// Whether the modeller is unsure that the reaction exists. Only `check` treats it differently.
  bool uncertain = false;
};

}  // namespace microtome::rs
