#pragma once

#include <limits>

namespace microtome {

/// An interval of real numbers, with both of its ends.
struct Range {
  double least = -std::numeric_limits<double>::infinity();
  double most = std::numeric_limits<double>::infinity();
  bool contains(double value) const { return least <= value && value <= most; }
};

}  // namespace microtome
