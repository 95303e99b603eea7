// The input language of ReactICS's BDD module (Męski, Koutny, Penczek and others).
#pragma once

#include "rs/model/model.hpp"
#include "support/budget.hpp"

namespace microtome::rs {

Model read_reactics(const Source& source, Warnings& warnings, const Budget& budget);

/// A formula in that language, for a model that read_reactics made.
logic::Formula read_reactics_property(Model& model, const Source& text, Warnings& warnings);

}  // namespace microtome::rs
