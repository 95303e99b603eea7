#pragma once

#include "command/catalogue.hpp"

namespace microtome::api {

/// Every format and command of the product.
const command::Catalogue& catalogue();

}  // namespace microtome::api
