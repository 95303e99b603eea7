// What an experimenter can do to a model: knock an entity out, force it, withhold it or supply it.
#pragma once

#include "rs/model/levels.hpp"
#include "rs/model/model.hpp"

namespace microtome::rs {

/// A change that lasts for a whole run.
struct Change {
  enum class Kind : std::uint8_t { KnockOut, Force, Withhold, Supply };
  Kind kind = Kind::KnockOut;
  EntityId entity = 0;
  auto operator<=>(const Change&) const = default;
};
using Changes = std::vector<Change>;

/// The changes, and what they do to the other levels of a multi-valued species: taking a level away takes those
/// above it, and giving one gives those below it.
Changes with_implied(const Levels& levels, const Changes& changes);
/// False if the changes pull the levels of one species both ways.
bool is_coherent(const Levels& levels, const Changes& changes);

/// The model with the changes built in. Its own knock-outs and forced entities stand.
Model changed(Model model, const Changes& changes);
/// Withholds and supplies what the changes say.
void change_context(const Changes& changes, Pool& context);

}  // namespace microtome::rs
