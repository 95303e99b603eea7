#pragma once

#include "cspoz/model/class.hpp"

namespace microtome::cspoz {

/// A solver's predicate on the state, which treats enumerations as integers, as a person would write it.
/// The two agree wherever the variables are of their types.
Term tidy(const Class& spec, const Term& predicate);

}  // namespace microtome::cspoz
