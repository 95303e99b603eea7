// A multi-valued species is made Boolean with a node for each level, where X_b2 says that X is at level 2 or
// above. A state with X_b2 and without X_b1 is no state of the species, so whatever sets one of these nodes from
// outside has to set the others with it.
#pragma once

#include <vector>

#include "rs/model/model.hpp"

namespace microtome::rs {

class Levels {
 public:
  explicit Levels(const Model& model);

  /// Whether the model has no species with several levels.
  bool empty() const { return steps_.empty(); }
  /// Each node of a level above 1, with the one for the level below. The lower levels come first.
  const std::vector<std::pair<EntityId, EntityId>>& steps() const { return steps_; }
  /// The entity and the lower levels of its species, which are on when it is.
  std::vector<EntityId> up_to(EntityId entity) const;
  /// The entity and the higher levels of its species, which are off when it is.
  std::vector<EntityId> from(EntityId entity) const;
  /// Adds the lower levels of each amount, and sorts them.
  void add_lower(std::vector<Amount>& amounts) const;

 private:
  std::vector<std::pair<EntityId, EntityId>> steps_;
};

/// The nodes X_b1, X_b2 and so on, if a network has at least these two and none that is named X. Other tools name
/// the levels of a species so too, so this holds for a network in any format.
std::vector<EntityId> nodes_of_species(const Model& model, std::string_view species);

struct NodeLevel {
  std::string species;
  std::size_t level = 1;
};
std::optional<NodeLevel> level_of_node(const Model& model, EntityId node);

/// All the nodes of its species, the lowest level first, or else the node alone.
std::vector<EntityId> nodes_with(const Model& model, EntityId node);
/// The name of its species, or else its own.
std::string species_name(const Model& model, EntityId node);

/// Makes the contexts supply each level with those below it. An any{...} over levels becomes a choice of one
/// level.
void supply_levels_in_order(Model& model);

}  // namespace microtome::rs
