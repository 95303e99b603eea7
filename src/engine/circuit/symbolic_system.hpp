#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "engine/circuit/bdd.hpp"
#include "engine/circuit/goal.hpp"

namespace microtome::engine {

/// What the maker of a circuit knows that keeps BDDs small.
struct Guidance {
  /// Latches that steer the others, such as a program counter.
  std::vector<Signal> control;
  /// Each reachable step can be taken with all of these on.
  std::vector<Signal> assumable;
};

/// The part of a circuit that some signals depend on, with sets of states as BDDs. Where a function takes
/// `allowed`, that is a condition on the state and the inputs that each step has to meet.
class SymbolicSystem {
 public:
  /// The circuit must outlive it. See BddManager for `most_nodes`.
  SymbolicSystem(const Circuit& circuit, const std::vector<Signal>& roots, const Guidance& guidance,
                 const Budget& budget, std::uint64_t most_nodes = UINT64_MAX);

  /// Of the state and the inputs. The signal is in the cone of the roots.
  Bdd function(Signal signal) { return function_within(signal, Bdd::everything()); }
  Bdd initial() const;
  /// The states where some input makes `condition` true.
  Bdd where_possible(const Bdd& condition) const { return condition.exists(input_set_); }
  /// The states that agree with one of `states` on `latches`.
  Bdd alike(const Bdd& states, const std::vector<Signal>& latches) const;
  std::string count(const Bdd& states) const { return states.count(state_variables_); }

  Bdd after(const Bdd& states, const Bdd& allowed = Bdd::everything()) const;
  Bdd before(const Bdd& states, const Bdd& allowed = Bdd::everything()) const;
  const Bdd& reachable();
  /// The states with a path through `through` to `goal`.
  Bdd until(const Bdd& through, Bdd goal, const Bdd& allowed = Bdd::everything()) const;

  /// A run that is built piece by piece. Each state is a single one.
  struct Walk {
    std::vector<Bdd> states;
    std::vector<Bits> inputs;
    std::optional<std::size_t> loop_start;
  };
  /// Layer k holds the states that are first reached after k steps, up to the first layer that meets `goal`.
  /// `on_layer` is told how many layers have missed it.
  std::vector<Bdd> layers(const Bdd& from, const Bdd& through, const Bdd& goal, const Bdd& allowed,
                          const std::function<void(std::size_t)>& on_layer = {}) const;
  /// Adds a path through the layers to a state of `goal` in the last one. It starts the walk if that is empty.
  void follow(Walk& walk, const std::vector<Bdd>& layers, const Bdd& goal, const Bdd& allowed) const;
  void step_into(Walk& walk, const Bdd& states, const Bdd& allowed) const;
  /// Goes on within `states` to a loop on which each of `recurring` holds of some step. All of `states` have one.
  void loop_within(Walk& walk, const Bdd& states, const Bdd& allowed, const std::vector<Bdd>& recurring) const;
  Stimulus stimulus(const Walk& walk) const;
  /// The latches of one of the states. Those outside the cone are as at the start.
  Bits example(const Bdd& states) const;

 private:
  /// A part of the transition relation, and the variables that no later part reads.
  struct Cluster {
    Bdd relation;
    Bdd done_forward;
    Bdd done_backward;
  };
  using Relation = std::vector<Cluster>;

  Bdd function_within(Signal signal, const Bdd& care);
  Bdd assumed(const std::vector<Signal>& assumable);
  std::vector<Bdd> clustered_relation(const Bdd& care);
  Relation scheduled(std::vector<Bdd> parts, bool keeps_inputs) const;

  const Circuit& circuit_;
  /// The latches and inputs, in the order of their variables.
  std::vector<NodeId> order_;
  /// By node. A latch's next value is the variable after its own.
  std::vector<BddVariable> variables_;
  std::vector<BddVariable> state_variables_;
  /// By node: its value, if that never changes.
  std::vector<std::optional<bool>> constants_;
  // Declared before every diagram, so that it is destroyed after them.
  BddManager manager_;
  std::size_t to_next_ = 0;
  std::size_t to_current_ = 0;
  Bdd state_set_;
  Bdd input_set_;
  std::vector<std::optional<Bdd>> functions_;
  Relation with_inputs_;
  /// For steps that are all allowed: an input that only one part reads is gone from it.
  Relation plain_;
  std::optional<Bdd> reachable_;
};

/// A run that meets the goal, or nothing if there is none; a finite one is a shortest one. `on_cleared` is told
/// each number of steps that no finite run gets by with, and may throw to end the search.
std::optional<Stimulus> find_run(SymbolicSystem& system, const Goal& goal,
                                 const std::function<void(std::size_t)>& on_cleared);

}  // namespace microtome::engine
