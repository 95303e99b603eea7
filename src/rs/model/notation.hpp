// How the parts of a model are written: as .rxs reads them back.
#pragma once

#include <span>
#include <string>

#include "rs/model/model.hpp"

namespace microtome::rs {

/// Characters that may stand inside an unquoted name in a set or formula. In a reaction a colon may not,
/// since it ends the reaction's name.
inline constexpr std::string_view name_joiners = "-./:";
inline constexpr std::string_view reaction_name_joiners = "-./";

/// The name, in quotes if it could be misread.
std::string written_name(std::string_view name);
/// "c" or "c(3)".
std::string written_amount(const Model& model, Amount amount);
/// The same, or "c(2x+1)".
std::string written_term(const Model& model, const Term& term);
/// "{a, c(3)}".
std::string written_set(const Model& model, std::span<const Amount> amounts);
/// "a + b -> c | d after 1", without the reaction's name.
std::string written_reaction(const Model& model, const Reaction& reaction);
std::string written_formula(const Model& model, const logic::Formula& formula);

/// An entity as JSON has it, never quoted: "b", "b^1" when delayed, "c(3)" above level 1.
std::string amount_text(const Model& model, Amount amount, Step delay = 0);

/// The entity with this name, or with this display name. Fails at `place`, with the nearest names.
EntityId entity_named(const Model& model, std::string_view name, const Place& place = {});

/// "a & !b | c": the reactions as a rule, with `names` for the entities.
std::string rule_text(std::span<const Reaction* const> reactions, std::span<const std::string> names);

}  // namespace microtome::rs
