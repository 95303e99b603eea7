#pragma once

#include "cspoz/slice/selection.hpp"

namespace microtome::cspoz {

/// The selected part of a class as a .cspoz file, with the channels that are `removed` cut out of its CSP part.
/// Whether that cut keeps the CSP part's behaviour is for the caller to establish.
std::string sliced_text(const Class& spec, const Selection& kept, const std::vector<bool>& removed,
                        std::span<const Property> properties);

}  // namespace microtome::cspoz
