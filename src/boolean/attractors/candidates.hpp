// Proofs that there is no other asynchronous attractor, without building a set of states.
//
// Take nodes that cut every negative cycle, give each a retained value, and forbid it to leave that value. What
// remains cannot oscillate (Richard, 2010), so every attractor holds one of its fixed points. These are the
// candidates of Trinh, Hiraishi and Benhamou's mts-nfvs (2022). A SAT solver names a candidate, and a random walk
// shows where it leads. We then rule out every state from which the same updates lead there too, so that a few
// walks deal with very many candidates.
#pragma once

#include "boolean/model/subnetwork.hpp"

namespace microtome::boolean {

/// Nodes without which the regulations have no negative cycle.
std::vector<Node> negative_feedback_nodes(Reducer& reducer, const Subnetwork& rules);

/// True if every state can reach one of the trap spaces. False if that was not shown.
bool all_states_reach(Reducer& reducer, const Subnetwork& rules, const std::vector<Facts>& trap_spaces,
                      const Budget& budget);

/// A state that every state can reach, so that there is one attractor and this state lies in it. Nothing if that
/// was not shown.
std::optional<Space> state_that_all_reach(Reducer& reducer, const Subnetwork& rules, const Budget& budget);

}  // namespace microtome::boolean
