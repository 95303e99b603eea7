#pragma once

#include <cstdint>
#include <utility>
#include <vector>

#include "support/budget.hpp"

namespace microtome::mdd {

/// The results of an operation on diagrams. It forgets nothing between garbage collections, because saturation
/// can take exponentially longer when it does.
template <class Extra, class Result>
class Cache {
 public:
  struct Key {
    /// Never 0, which marks a free slot.
    std::uint32_t first = 0;
    std::uint32_t second = 0;
    Extra extra{};
    bool operator==(const Key&) const = default;
  };

  explicit Cache(const Budget& budget) : budget_(budget) {}

  const Result* find(const Key& key) const {
    const Entry& entry = entries_[slot_for(key)];
    return entry.key.first == 0 ? nullptr : &entry.result;
  }

  void insert(const Key& key, Result result) {
    entries_[slot_for(key)] = {key, result};
    if (++size_ * 8 > entries_.size() * 5)
      rebuild(entries_.size() * 2, [](const Key&, const Result&) { return true; });
  }

  template <class Visit>
  void for_each(Visit&& visit) const {
    for (const Entry& entry : entries_) {
      if (entry.key.first != 0) visit(entry.key, entry.result);
    }
  }

  template <class Keep>
  void keep_if(Keep&& keep) {
    std::size_t capacity = least_capacity;
    std::size_t kept = 0;
    for_each([&](const Key& key, const Result& result) { kept += keep(key, result) ? 1 : 0; });
    while (capacity < 2 * kept) capacity *= 2;
    rebuild(capacity, keep);
  }

 private:
  struct Entry {
    Key key;
    Result result{};
  };
  static constexpr std::size_t least_capacity = 256;

  std::size_t slot_for(const Key& key) const {
    const std::uint64_t pair = (std::uint64_t{key.first} << 32) | key.second;
    std::uint64_t hash = (pair + std::uint64_t{key.extra} * 0xD6E8FEB86659FD93) * 0x9E3779B97F4A7C15;
    hash = (hash ^ (hash >> 32)) * 0xBF58476D1CE4E5B9;
    const std::size_t mask = entries_.size() - 1;
    std::size_t at = (hash >> 32) & mask;
    while (entries_[at].key.first != 0 && entries_[at].key != key) at = (at + 1) & mask;
    return at;
  }

  template <class Keep>
  void rebuild(std::size_t capacity, Keep&& keep) {
    if (capacity > 1 << 20) budget_.reserve(capacity * sizeof(Entry));
    const std::vector<Entry> old = std::exchange(entries_, std::vector<Entry>(capacity));
    size_ = 0;
    for (const Entry& entry : old) {
      if (entry.key.first == 0 || !keep(entry.key, entry.result)) continue;
      entries_[slot_for(entry.key)] = entry;
      ++size_;
    }
  }

  const Budget& budget_;
  std::vector<Entry> entries_ = std::vector<Entry>(least_capacity);
  std::size_t size_ = 0;
};

}  // namespace microtome::mdd
