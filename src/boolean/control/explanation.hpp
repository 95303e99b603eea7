// Why something is so in the long run, or why it is not.
#pragma once

#include "boolean/attractors/oscillation.hpp"
#include "boolean/traps/mechanisms.hpp"

namespace microtome::boolean {

struct LongRunExplanation {
  /// How many attractors have the goal in every state, in none, and in some. Nothing if they were too hard to
  /// count.
  std::optional<std::array<mpz_class, 3>> attractors;
  Mechanisms mechanisms;
  /// If the first mechanism is nothing but the goal sustaining itself: what sets it off.
  Mechanisms onsets;
  /// If there is no mechanism: those that keep the goal false.
  Mechanisms blockers;
  /// If the goal comes and goes in some attractor.
  std::optional<Oscillation> oscillation;
};

/// The mechanisms are the same under every update. The counts and the oscillation are those of `update`.
LongRunExplanation explain_long_run(Network& network, std::span<const Function> rules, Function goal,
                                    Update update, std::size_t most, const Budget& budget);

/// An explanation has blockers only if it has no mechanism. This adds them in any case.
void add_blockers(LongRunExplanation& explanation, Network& network, std::span<const Function> rules,
                  Function goal, std::size_t most, const Budget& budget);

/// The mechanisms and blockers that are no trap spaces under these other rules.
std::vector<Mechanism> broken_under(Network& network, std::span<const Function> rules,
                                    const LongRunExplanation& explanation);

}  // namespace microtome::boolean
