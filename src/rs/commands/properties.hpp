#pragma once

#include "rs/commands/model_options.hpp"

namespace microtome::cli {

namespace rs_option {
inline constexpr Option property{
    "--property", "FORMULA", "A formula, a sentence, or the name of a property in the file (default: all there)",
    true};
}

/// Those that --property gives, or else the model's. Throws InputError if there are none.
std::vector<rs::Property> chosen_properties(Invocation& call, rs::Model& model);

}  // namespace microtome::cli
