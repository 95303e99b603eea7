#pragma once

#include <span>
#include <string>
#include <vector>

#include "rs/model/model.hpp"
#include "support/budget.hpp"

namespace microtome::rs {

struct NusmvModule {
  std::string text;
  /// The properties that NuSMV has no words for.
  std::vector<std::string> omitted;
};

/// The model's circuit and the properties as one flat NuSMV module. Entity a is D_a in a result and C_a in a
/// context. Throws LimitReached for a model that has no circuit.
NusmvModule to_nusmv(const Model& model, std::span<const Property> properties, const Budget& budget);

}  // namespace microtome::rs
