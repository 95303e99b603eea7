// Values that the program's options and the library's interface share.
#pragma once

#include <optional>

#include "rs/model/model.hpp"

namespace microtome::rs {

/// "a, !b, c(3)": each amount, and whether it is to be present.
std::vector<std::pair<Amount, bool>> read_signed_amounts(const Model& model, const Source& text);

/// "a=1, b=0, c=2": holds each input at its value. A name alone is on.
void read_input_values(Model& model, const Source& text, Warnings& warnings);
/// Holds an input on or off, unless it is held already.
void set_input(Model& model, EntityId input, bool on);

/// Adds knock-outs and forced entities. Throws InputError for an entity that would be both.
void read_holds(Model& model, const std::optional<Source>& knocked_out, const std::optional<Source>& forced);

}  // namespace microtome::rs
