#pragma once

#include "boolean/model/network.hpp"

namespace microtome::boolean {

/// Where it belongs to a subnetwork, only the values of that subnetwork's nodes mean anything.
struct Attractor {
  /// The nodes that keep changing are free.
  Space space;
  /// A synchronous cycle in its order, or some states of an asynchronous attractor. It may be empty for a fixed
  /// point, and it is for a minimal trap space.
  std::vector<Space> states;
  /// The number of states as a decimal, if it is known.
  std::string size;

  bool is_fixed_point() const { return std::ranges::count(space, Value::Free) == 0; }
};

}  // namespace microtome::boolean
