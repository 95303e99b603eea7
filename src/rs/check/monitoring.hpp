#pragma once

#include "rs/explain/watch.hpp"

namespace microtome::analysis {

/// Runs the model under an sHML monitor. Under a context with choices it finds a shortest violating run.
slice::Watch watch(const rs::Model& model, const logic::Formula& property, rs::Step most_steps,
                   const Budget& budget);

}  // namespace microtome::analysis
