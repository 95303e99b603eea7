#pragma once

#include "requirements/model/model.hpp"

namespace microtome::requirements {

/// One flat NuSMV module, with a list of cases for each variable and a CTLSPEC for each property.
std::string to_nusmv(const Model& model, std::span<const Property> properties);

}  // namespace microtome::requirements
