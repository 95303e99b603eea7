#pragma once

#include "boolean/attractors/attractor.hpp"
#include "boolean/commands/network_options.hpp"

namespace microtome::boolean {

/// The value of the option `id` is the number that `attractors` gives one under the same options, or an assertion.
/// That chooses every attractor in which it holds throughout. Throws InputError if there is none.
std::vector<Attractor> chosen_attractors(std::string_view id, const std::string& text, LoadedNetwork& loaded,
                                         Context& context);

}  // namespace microtome::boolean
