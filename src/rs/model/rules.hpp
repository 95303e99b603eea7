// A Boolean network is read as rules. The commands of reaction systems need them multiplied out into reactions,
// and those about the long run need them as functions.
#pragma once

#include "engine/rules/functions.hpp"
#include "rs/model/model.hpp"

namespace microtome::rs {

/// Throws InputError for a network with open rules, which is a family of networks.
void require_known_rules(const Model& model);

/// What to do with a rule that has too many terms.
enum class LargeRules : std::uint8_t { Refuse, Keep };

/// Gives a network a reaction for each term of each rule, and one for each input. Does nothing to any other model.
/// A rule that is kept as it is serves the simulator, and nothing else.
void multiply_out(Model& model, const Budget& budget, LargeRules large = LargeRules::Refuse);

/// Adds to `result` the nodes that are switched on by rules that have no reactions.
void apply_large_rules(const Model& model, const Pool& available, Pool& result);

/// The nodes of a network that have no rule, or only their own name as their rule. They are in rising order.
std::vector<EntityId> inputs_of(const Model& model);

/// For each entity, when the next result has it. Delays, levels, contexts and holds are left out of account.
std::vector<engine::Function> functions_of(const Model& model, engine::Functions& functions, const Budget& budget);

}  // namespace microtome::rs
