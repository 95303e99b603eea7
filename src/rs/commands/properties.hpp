#pragma once

#include "rs/commands/model_options.hpp"

namespace microtome::rs {

command::Option property_option(std::vector<std::string>& properties);

/// Those that the option gives as `texts`, or else the model's. Throws InputError if there are none.
std::vector<Property> chosen_properties(const std::vector<std::string>& texts, Model& model, Context& context);

}  // namespace microtome::rs
