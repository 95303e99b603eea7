#pragma once

#include "rs/explain/explanation.hpp"

namespace microtome::rs {

/// What some facts of the run went on to affect, up to step `last`. An entity is affected when an affected
/// regulator helped to decide it, so whatever would differ if the sources were changed is in the slice.
Explanation slice_forward(const Model& model, const Trace& trace, std::vector<Mark> sources, Step last,
                          const Budget& budget);

/// The part of a forward slice that leads to `marks`.
Explanation paths_between(const Model& model, const Trace& trace, const Explanation& forward,
                          const std::vector<Mark>& marks, const Budget& budget);

}  // namespace microtome::rs
