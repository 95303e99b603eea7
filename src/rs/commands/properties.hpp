#pragma once

#include "rs/commands/model_options.hpp"

namespace microtome::rs {

namespace rs_option {
inline constexpr command::Option property{
    "--property", "FORMULA", "A formula, a sentence, or the name of a property in the file (default: all there)",
    true};
}

/// Those that --property gives, or else the model's. Throws InputError if there are none.
std::vector<Property> chosen_properties(command::Invocation& call, Model& model);

}  // namespace microtome::rs
