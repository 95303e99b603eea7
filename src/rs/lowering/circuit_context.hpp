#pragma once

#include "rs/lowering/circuit.hpp"

namespace microtome::rs {

/// Sets `context`, `position` and `moves` from the model's environment. Guards read `form.result`.
void add_environment(const Model& model, ModelCircuit& form, const Budget& budget);

}  // namespace microtome::rs
