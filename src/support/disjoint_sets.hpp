#pragma once

#include <cstdint>
#include <numeric>
#include <vector>

namespace microtome {

/// Union-find over the numbers below `size`, with path halving.
class DisjointSets {
 public:
  explicit DisjointSets(std::size_t size) : parents_(size) { std::iota(parents_.begin(), parents_.end(), 0); }

  std::uint32_t root(std::size_t item) {
    while (parents_[item] != item) item = parents_[item] = parents_[parents_[item]];
    return static_cast<std::uint32_t>(item);
  }
  /// The root of `other` becomes that of both.
  void join(std::size_t one, std::size_t other) {
    const std::uint32_t kept = root(other);
    parents_[root(one)] = kept;
  }

 private:
  std::vector<std::uint32_t> parents_;
};

}  // namespace microtome
