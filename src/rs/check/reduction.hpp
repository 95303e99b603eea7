// The static slice of a reaction system: what can bear on some formulas, on any run.
#pragma once

#include <span>
#include <vector>

#include "rs/model/model.hpp"

namespace microtome::rs {

struct Reduction {
  /// It has every entity of the whole model under the same number, but those outside `entities` are in no result.
  /// Each context that it allows is allowed by the whole model too.
  Model model;
  BitSet entities;
  /// By reaction of `model`: its number in the whole model.
  std::vector<ReactionId> reactions;
};

/// Drops the reactions that can never fire, and then whatever neither `formulas` nor the guards depend on.
/// The formulas keep their verdicts, in every completion of a partly known model. The result has no properties.
Reduction reduce(const Model& model, std::span<const logic::Formula> formulas);

/// The formulas that a property's verdict rests on: itself, and for LTL the model's fairness assumptions.
std::vector<logic::Formula> formulas_behind(const Model& model, const logic::Formula& property);

/// A model of its own, with only the kept entities, and with `properties`, which are among the reduction's
/// formulas.
Model compacted(const Reduction& reduction, std::vector<Property> properties);

}  // namespace microtome::rs
