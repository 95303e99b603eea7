#pragma once

#include <map>

#include "engine/circuit/symbolic_system.hpp"

namespace microtome::engine {

/// The reachable states of a circuit with one first state, for CtlChecker.
class SymbolicSpace {
 public:
  using Set = Bdd;
  using Restriction = const logic::Formula*;

  struct Meaning {
    /// The signal of each assertion and restriction. That of the null restriction says which steps exist.
    std::map<const logic::Formula*, Signal> signals;
    /// By agent: the latches that it sees.
    std::vector<std::vector<Signal>> views;
    /// As in Goal.
    std::vector<Signal> returning;
  };

  SymbolicSpace(const Circuit& circuit, Meaning meaning, const Guidance& guidance, const Budget& budget,
                std::uint64_t most_nodes);

  Set all() { return system_.reachable(); }
  Set where(const logic::Formula& assertion) { return all() & allowed(&assertion); }
  Set before(const Set& set, Restriction steps) { return all() & system_.before(set, allowed(steps)); }
  Set until(const Set& through, const Set& goal, Restriction steps) {
    return system_.until(through, goal, allowed(steps));
  }
  Set release(const Set& stop, Set through, Restriction steps);
  Set alike(const Set& set, std::uint32_t agent) { return all() & system_.alike(set, meaning_.views[agent]); }

  Set here() const { return walk_.states.back(); }
  std::size_t steps() const { return walk_.inputs.size(); }
  void step_into(const Set& set, Restriction steps) { system_.step_into(walk_, set, allowed(steps)); }
  void walk_to(const Set& through, const Set& goal, Restriction steps);
  void loop_within(const Set& set, Restriction steps) {
    system_.loop_within(walk_, set, allowed(steps), {Bdd::everything()});
  }

  Stimulus stimulus() const { return system_.stimulus(walk_); }
  Bits example(const Set& set) const { return system_.example(set); }

 private:
  Bdd allowed(Restriction steps) { return system_.function(meaning_.signals.at(steps)); }

  Meaning meaning_;
  SymbolicSystem system_;
  SymbolicSystem::Walk walk_;
};

}  // namespace microtome::engine
