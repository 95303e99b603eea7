#pragma once

#include "rs/commands/model_options.hpp"

namespace microtome::rs {

command::Option property_option(std::vector<std::string>& properties);

/// Those that the option gives as `texts`, or else the model's. Throws InputError if there are none.
std::vector<Property> chosen_properties(const std::vector<std::string>& texts, Model& model, Context& context);

/// The entities that the context supplies, and that are in no result.
BitSet only_supplied(const Model& model);
/// Warns of each entity in a goal that only the context supplies, since "never" would be taken to speak of the
/// context too.
void warn_of_unseen_goal(const Model& model, const logic::Formula& goal, Context& context);

}  // namespace microtome::rs
