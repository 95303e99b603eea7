#pragma once

#include "boolean/attractors/search.hpp"

namespace microtome::boolean {

/// Why a node keeps changing in an attractor.
struct Oscillation {
  struct Link {
    Node from = 0;
    Node to = 0;
    Sign sign = Sign::Positive;
  };
  /// The inputs and the mutations of which each is needed: the node stops changing if one input is reversed, or
  /// one mutation is undone.
  Facts given;
  /// A cycle of regulations that all have an effect in the attractor.
  std::vector<Link> loop;
  /// From the loop to the node.
  std::vector<Link> chain;
  /// A positive loop can keep changing only while its nodes update together.
  bool is_negative = true;
};

/// Nothing if the node is constant in every attractor.
std::optional<Oscillation> find_oscillation(const Network& network, std::span<const Function> rules, Node node,
                                            Update update, const Budget& budget);

}  // namespace microtome::boolean
