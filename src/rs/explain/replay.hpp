#pragma once

#include "rs/explain/explanation.hpp"

namespace microtome::rs {

/// Replays an explanation on the textbook semantics, and throws InternalError if it does not hold up:
/// each reason has its effect, each kept fact is true of the run, and each follows from the leaves.
void replay(const Model& model, const Trace& trace, const Explanation& explanation, const Budget& budget);

}  // namespace microtome::rs
