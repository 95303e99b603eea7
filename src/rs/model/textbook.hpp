// The semantics of reaction systems, written straight from the definitions in Brodo, Bruni and Falaschi
// (2024), sections 2, 3 and 7. It is the oracle of the tests, and it replays answers before users see them.
#pragma once

#include <optional>
#include <vector>

#include "rs/model/model.hpp"

namespace microtome::rs::textbook {

/// The greatest x at which the reaction's reactants are available, or nothing if it is not enabled.
/// It is 0 for a reaction that does not use x.
std::optional<Level> multiplicity(const Reaction& reaction, const Pool& available);

/// A term's amount at a multiplicity. Throws InputError, at the reaction's line, if the level overflows.
Amount instantiate(const Model& model, const Reaction& reaction, const Term& term, Level multiplicity);

std::vector<ReactionId> enabled_reactions(const Model& model, const Pool& available);

/// `context` has already lost what is knocked out.
State next_state(const Model& model, const State& state, const Pool& context);

/// A transition's label, without the D and C that it starts from.
struct Label {
  /// The reactants of enabled reactions, and the present inhibitors of the others.
  Pool reactants;
  /// The inhibitors of enabled reactions, and the missing reactants of the others.
  Pool inhibitors;
  /// The products of enabled reactions, delayed or not.
  Pool products;
};
Label label_of(const Model& model, const Pool& available);

}  // namespace microtome::rs::textbook
