#pragma once

#include <cstdint>
#include <optional>
#include <utility>
#include <vector>

#include "engine/explicit/transition_system.hpp"

namespace microtome::engine {

using StateId = std::uint32_t;

/// Numbers packed states from 0 in the order that they are met.
class StateStore {
 public:
  /// The state's number, and whether it is new.
  std::pair<StateId, bool> insert(PackedState state) { return insert(state, hash_of(state)); }
  std::optional<StateId> find(PackedState state) const { return find(state, hash_of(state)); }

  // A caller with many states hashes them all first, so that their cache misses overlap.
  static std::uint32_t hash_of(PackedState state);
  void prefetch(std::uint32_t hash) const { __builtin_prefetch(&slots_[hash & (slots_.size() - 1)]); }
  std::pair<StateId, bool> insert(PackedState state, std::uint32_t hash);
  std::optional<StateId> find(PackedState state, std::uint32_t hash) const;

  /// Valid until the next insert.
  PackedState operator[](StateId id) const {
    if (starts_.empty()) return {words_.data() + id * width_, width_};
    return {words_.data() + starts_[id], words_.data() + starts_[id + 1]};
  }
  std::size_t size() const { return size_; }

 private:
  struct Slot {
    std::uint32_t hash = 0;
    StateId id = vacant;
  };
  static constexpr StateId vacant = UINT32_MAX;
  /// Where the state is, or else the vacant slot where it belongs.
  std::size_t slot_for(PackedState state, std::uint32_t hash) const;
  void grow();

  std::vector<std::uint32_t> words_;
  std::size_t size_ = 0;
  /// Left empty for as long as every state has `width_` words.
  std::vector<std::uint64_t> starts_;
  std::size_t width_ = 0;
  std::vector<Slot> slots_ = std::vector<Slot>(64);
};

}  // namespace microtome::engine
