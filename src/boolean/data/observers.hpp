// Nodes that are added to a network so that a count of attractors can tell whether they agree with a row. They
// regulate nothing, and each row gives them new rules. One search then serves all rows, and remembers what they
// share.
#pragma once

#include "boolean/model/cases.hpp"

namespace microtome::boolean {

class Observers {
 public:
  /// Adds enough of them for any of the rows, and for any one read-out of the model.
  Observers(Network& network, const rs::Model& model, std::span<const Case> cases);

  const std::vector<Node>& nodes() const { return nodes_; }
  /// The first observer gets all the steady observations together, and each further one a node that is to keep
  /// changing.
  void watch(std::span<const Observation> observed, Functions& functions, std::vector<Function>& rules) const;
  /// Whether an attractor in which the observers have these values agrees.
  static bool agree(std::span<const Observation> observed, std::span<const Value> values);

 private:
  std::vector<Node> nodes_;
};

/// The function that is true where all the facts hold.
Function conjunction_of(Facts facts, Functions& functions);

/// Whether an attractor with this span agrees.
bool agrees_with(std::span<const Observation> observed, const Space& space);

}  // namespace microtome::boolean
