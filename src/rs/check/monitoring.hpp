#pragma once

#include "rs/explain/watch.hpp"

namespace microtome::rs {

/// Runs the model under an sHML monitor. Under a context with choices it finds a shortest violating run.
Watch watch(const Model& model, const logic::Formula& property, Step most_steps, const Budget& budget);

}  // namespace microtome::rs
