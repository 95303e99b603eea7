#pragma once

#include <vector>

#include "rs/model/pool.hpp"

namespace microtome::rs {

/// That an entity is at a level or above it, or else that it is below that level.
struct Fact {
  EntityId entity = 0;
  Level level = 1;
  bool present = true;

  Amount amount() const { return {entity, level}; }
  bool holds_in(const Pool& pool) const { return pool.has(amount()) == present; }
  bool implies(const Fact& other) const {
    return entity == other.entity && present == other.present &&
           (present ? level >= other.level : level <= other.level);
  }
  auto operator<=>(const Fact&) const = default;
};

/// What `pool` says of `amount`.
inline Fact fact_in(const Pool& pool, Amount amount) {
  return {amount.entity, amount.level, pool.has(amount)};
}

/// Facts about one pool. Of two on the same side of an entity's level, the stronger is kept.
class FactSet {
 public:
  explicit FactSet(std::size_t entities) : known_(2 * entities), levels_(2 * entities) {}

  bool implies(const Fact& fact) const {
    return known_.contains(slot_of(fact)) && at(slot_of(fact)).implies(fact);
  }
  void add(const Fact& fact) {
    if (implies(fact)) return;
    known_.insert(slot_of(fact));
    levels_[slot_of(fact)] = fact.level;
  }
  void clear() { known_.clear(); }
  bool empty() const { return known_.empty(); }

  /// In order of entity.
  template <class Visit>
  void for_each(Visit&& visit) const {
    for_each_bit(known_.words(), [&](std::uint32_t slot) { visit(at(slot)); });
  }
  /// Those on one side.
  std::vector<Amount> amounts(bool present) const {
    std::vector<Amount> found;
    for_each([&](const Fact& fact) {
      if (fact.present == present) found.push_back(fact.amount());
    });
    return found;
  }

 private:
  static std::uint32_t slot_of(const Fact& fact) { return 2 * fact.entity + (fact.present ? 1 : 0); }
  Fact at(std::uint32_t slot) const { return {slot / 2, levels_[slot], slot % 2 == 1}; }

  BitSet known_;
  std::vector<Level> levels_;
};

/// The set of a step that a fact speaks of. Held is for a cause: the entity is forced or knocked out at every
/// step.
enum class Where : std::uint8_t { Result, Context, Available, Held };

/// A fact at a step: what the user asks about, or what a forward slice has reached.
struct Mark {
  Step step = 0;
  Fact fact;
  Where where = Where::Result;
  auto operator<=>(const Mark&) const = default;
};

}  // namespace microtome::rs
