#pragma once

#include <vector>

#include "engine/explicit/digraph.hpp"
#include "engine/explicit/search.hpp"
#include "engine/explicit/state_store.hpp"

namespace microtome::engine {

/// The reachable part of a transition system. States are numbered breadth first, the initial ones first.
struct StateGraph {
  StateStore states;
  std::size_t initial_states = 0;
  Digraph edges;
  /// By edge.
  std::vector<StepLabel> labels;
  /// By state: the one that it was first reached from, or itself if it is initial.
  std::vector<StateId> parents;
  /// False when a limit on the size ended the exploration. Later states then lack some or all of their edges.
  bool complete = true;

  std::size_t size() const { return states.size(); }
  /// A shortest path from an initial state.
  Path path_to(StateId state) const;
};

/// Stops early, with `complete` false, on meeting more states or transitions than the limits allow.
StateGraph explore(TransitionSystem& system, const Budget& budget, std::uint64_t most_states = UINT64_MAX,
                   std::uint64_t most_transitions = UINT64_MAX);

}  // namespace microtome::engine
