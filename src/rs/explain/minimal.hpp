#pragma once

#include "rs/explain/explanation.hpp"

namespace microtome::rs {

/// Those of an explanation's causes that still force its marks, and from which none can be dropped.
/// Throws InputError for a model with concentration levels.
std::vector<Cause> minimal_causes(const Model& model, const Trace& trace, const Explanation& why,
                                  const Budget& budget);

}  // namespace microtome::rs
