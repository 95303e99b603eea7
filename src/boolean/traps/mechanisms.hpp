// Reasons that hold under every update order. A mechanism is a trap space in which the goal holds, and from which
// no fact can be dropped.
#pragma once

#include <map>

#include "boolean/model/subnetwork.hpp"

namespace microtome::boolean {

struct Mechanism {
  /// The inputs and the held nodes that it needs.
  Facts given;
  /// Each is a set of facts that sustain each other.
  std::vector<Facts> loops;
  /// Facts of the goal that these loops need in turn. Published rules often end in "and not Apoptosis", and would
  /// otherwise tie every fact into one loop.
  Facts feedback;
  /// The other facts, causes first.
  Facts chain;
  /// The facts that make the goal hold.
  Facts targets;
  /// For each fact that is not given: those that keep it so.
  std::map<Fact, Facts> causes;

  /// The loops and the feedback together.
  Facts loop() const;
  Facts all() const;
};

struct Mechanisms {
  /// The smallest first.
  std::vector<Mechanism> found;
  bool is_complete = true;
};

/// The facts of any one mechanism, which need not be a smallest one.
std::optional<Facts> any_mechanism(Network& network, std::span<const Function> rules, Function goal,
                                   const Budget& budget);
/// The same for a goal that is known to have one.
Facts some_mechanism(Network& network, std::span<const Function> rules, Function goal, const Budget& budget);

/// Each has been checked against the definition. With `within`, only the facts of that space are used.
Mechanisms find_mechanisms(Network& network, std::span<const Function> rules, Function goal, std::size_t most,
                           const Budget& budget, const Space* within = nullptr);

/// A goal that sustains itself is its own mechanism, which says nothing of how it came about. These are the
/// mechanisms that drive it while every rule still reads its facts as false. They are no trap spaces of the
/// network.
Mechanisms find_onsets(Network& network, std::span<const Function> rules, Function goal, const Facts& targets,
                       std::size_t most, const Budget& budget);

}  // namespace microtome::boolean
