#pragma once

#include <span>
#include <vector>

#include "rs/model/reaction.hpp"
#include "support/bit_set.hpp"

namespace microtome::rs {

/// The entities that are present, each with its level: a result, a context, or their union.
class Pool {
 public:
  Pool() = default;
  /// Without `has_levels` every level is 0 or 1, and the pool is one bit per entity.
  Pool(std::size_t entities, bool has_levels) : present_(entities), levels_(has_levels ? entities : 0) {}

  bool contains(EntityId entity) const { return present_.contains(entity); }
  Level level(EntityId entity) const { return levels_.empty() ? Level{contains(entity)} : levels_[entity]; }
  bool has(Amount amount) const { return level(amount.entity) >= amount.level; }
  bool empty() const { return present_.empty(); }
  std::vector<Amount> amounts() const {
    std::vector<Amount> all;
    for_each_bit(bits(), [&](EntityId entity) { all.push_back({entity, level(entity)}); });
    return all;
  }

  /// Levels combine by maximum, not by sum.
  void add(Amount amount) {
    present_.insert(amount.entity);
    if (!levels_.empty()) levels_[amount.entity] = std::max(levels_[amount.entity], amount.level);
  }
  void unite(const Pool& other) {
    present_ |= other.present_;
    for (std::size_t i = 0; i < levels_.size(); ++i) levels_[i] = std::max(levels_[i], other.levels_[i]);
  }
  void remove(EntityId entity) {
    present_.erase(entity);
    if (!levels_.empty()) levels_[entity] = 0;
  }
  void clear() {
    present_.clear();
    std::ranges::fill(levels_, 0);
  }
  auto operator<=>(const Pool&) const = default;

  /// The raw form, for kernels and stores. Whoever writes it keeps bits and levels in step.
  std::span<Word> bits() { return present_.words(); }
  std::span<const Word> bits() const { return present_.words(); }
  std::span<Level> levels() { return levels_; }
  std::span<const Level> levels() const { return levels_; }

 private:
  BitSet present_;
  std::vector<Level> levels_;
};

inline Pool united(Pool result, const Pool& context) {
  result.unite(context);
  return result;
}

inline Pool pool_with(Pool pool, std::span<const Amount> amounts) {
  for (const Amount amount : amounts) pool.add(amount);
  return pool;
}

/// A product on its way: it will be usable from `first` to `last` steps from now. The paper writes b^first.
struct Pending {
  Amount amount;
  Step first = 1;
  Step last = 1;
  auto operator<=>(const Pending&) const = default;
};

struct State {
  Pool result;
  /// Sorted, and with the touching ranges of an amount joined, so that equal states compare equal.
  std::vector<Pending> pending;
  auto operator<=>(const State&) const = default;
};

}  // namespace microtome::rs
