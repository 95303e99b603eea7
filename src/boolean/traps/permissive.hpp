// Reachability under most permissive update (Paulevé, Kolčák, Chatain and Haar, 2020). A node that has begun to
// change may be read as on or as off by each of its targets, until it settles.
#pragma once

#include <optional>

#include "boolean/model/network.hpp"

namespace microtome::boolean {

/// The nodes that begin to change, in order, on a way from `start` to a state that has all of `goal`. Each then
/// settles at its value in the goal, or else at the new one. Nothing if there is no way.
///
/// For a single state the answer is exact. A node that is free in `start` counts as changing already.
std::optional<std::vector<Node>> permissive_way(Functions& functions, std::span<const Function> rules,
                                                const Space& start, std::span<const Fact> goal);

}  // namespace microtome::boolean
