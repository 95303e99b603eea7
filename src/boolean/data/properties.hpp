#pragma once

#include "boolean/model/network.hpp"

namespace microtome::boolean {

/// Whether the checker of this update proves the property. The update is not the most permissive one, and the
/// model has its reactions. Throws LimitReached if a limit leaves it undecided.
bool is_proved(const rs::Model& model, const rs::Property& property, Update update, const Budget& budget);

}  // namespace microtome::boolean
