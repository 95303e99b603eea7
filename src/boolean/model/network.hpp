// A Boolean network in its own right: a function for each node.
#pragma once

#include "engine/rules/functions.hpp"
#include "rs/model/model.hpp"
#include "rs/perturb/changes.hpp"

namespace microtome::boolean {

using engine::Function;
using engine::Functions;
using engine::Sign;
using engine::Space;
using engine::Value;
using engine::value_of;

/// The same number as the entity of the model.
using Node = engine::Variable;
/// That a node is on, or that it is off.
using Fact = engine::Assignment;
using Facts = std::vector<Fact>;

using rs::Update;

struct Network {
  Functions functions;
  /// By node. A node that is held has a constant.
  std::vector<Function> rules;
  /// The rules as they are when nothing is held.
  std::vector<Function> wild_type;
  std::vector<bool> is_held;
  std::vector<bool> keeps_its_value;

  std::size_t size() const { return rules.size(); }
  /// Whether the node keeps whatever value it has, unless it is held.
  bool is_input(Node node) const { return keeps_its_value[node]; }
  std::vector<Node> open_inputs() const;
};

/// A plain reaction system is read with "some reaction makes it" as each rule. Throws InputError for delays,
/// concentration levels, uncertain reactions, and a context that is not the same at every step.
Network network_of(const rs::Model& model, const Budget& budget);

/// Throws InputError unless the assertion asks only which nodes are on.
Function function_of(const logic::Formula& assertion, const rs::Model& model, Functions& functions,
                     const Budget& budget);

/// Adds a node that follows an assertion and regulates nothing. The assertion holds in every state of an attractor
/// exactly if this node is always on there.
Node add_observer(Network& network, Function assertion);
Node add_observer(Network& network, const rs::Model& model, const logic::Formula& assertion, const Budget& budget);

/// The rules with these nodes held.
std::vector<Function> holding(std::vector<Function> rules, std::span<const Fact> facts);
/// What the changes hold, with the other levels of a multi-valued species.
Facts facts_of(const rs::Model& model, const rs::Changes& changes);
/// The model's own first state, with its holds.
Space initial_state_of(const rs::Model& model, std::size_t size);

Facts facts_in(const Space& space);
Space space_of(std::span<const Fact> facts, std::size_t size);
bool holds_in(const Space& space, std::span<const Fact> facts);

/// Whether no update, in any order, leaves the space.
bool is_trap_space(Functions& functions, std::span<const Function> rules, const Space& space);
/// The smallest trap space that holds `space`.
Space smallest_trap_space(Functions& functions, std::span<const Function> rules, Space space);
/// The state after one synchronous step.
Space successor(const Functions& functions, std::span<const Function> rules, const Space& state);
/// The states of the cycle that a synchronous run ends in, from the least on.
std::vector<Space> cycle_after(const Functions& functions, std::span<const Function> rules, Space state,
                               const Budget& budget);
/// The smallest space that holds these states.
Space span_of(std::span<const Space> states);

/// Facts of the space that give the function its value there, of which none can be dropped. Those of `unwanted`
/// nodes are dropped first. The function must be constant in the space.
Facts causes_of(Functions& functions, Function function, Space& space, std::span<const Node> unwanted = {});

}  // namespace microtome::boolean
