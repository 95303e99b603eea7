// How messages and reports name the parts of a reaction system.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "rs/model/model.hpp"

namespace microtome::rs {

/// The name for people: a node's display name where it has one of its own.
std::string shown_name(const Model& model, EntityId entity);
/// The same, but for a level the name of its species.
std::string shown_species(const Model& model, EntityId entity);
std::string shown_amount(const Model& model, Amount amount);
std::vector<std::string> shown_names(const Model& model, std::span<const EntityId> entities);
/// Sorted.
std::vector<std::string> shown_amounts(const Model& model, std::span<const Amount> amounts);
/// "a, b", or "nothing".
std::string shown_pool(const Model& model, const Pool& pool);

/// Sorted, as JSON has them. A pending product appears once for each step at which it is due.
std::vector<std::string> json_amounts(const Model& model, std::span<const Amount> amounts,
                                      std::span<const Pending> pending = {});

/// The reaction's name, or "r7".
std::string reaction_label(const Model& model, ReactionId reaction);
/// "reaction 7 'transcribe', line 21".
std::string reaction_citation(const Model& model, ReactionId reaction);

/// "step 4" or "steps 4 to 10".
std::string step_range(Step first, Step last);

}  // namespace microtome::rs
