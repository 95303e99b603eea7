#pragma once

#include "rs/explain/explanation.hpp"

namespace microtome::rs {

/// How a change led to a mark: a chain of facts of the explained run, earliest first, each a reason for the next
/// and none true of `other`, a run of the same entities without the change.
std::vector<Mark> chain_of_differences(const Model& model, const Trace& trace, const Explanation& why,
                                       const Trace& other);

}  // namespace microtome::rs
