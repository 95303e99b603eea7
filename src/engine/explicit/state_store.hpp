#pragma once

#include <cstdint>
#include <utility>
#include <vector>

#include "engine/explicit/transition_system.hpp"

namespace microtome::engine {

using StateId = std::uint32_t;

/// Numbers packed states from 0 in the order that they are met.
class StateStore {
 public:
  /// The state's number, and whether it is new.
  std::pair<StateId, bool> insert(PackedState state);
  /// Valid until the next insert.
  PackedState operator[](StateId id) const {
    return {words_.data() + starts_[id], words_.data() + starts_[id + 1]};
  }
  std::size_t size() const { return starts_.size() - 1; }

 private:
  struct Slot {
    std::uint32_t hash = 0;
    StateId id = vacant;
  };
  static constexpr StateId vacant = UINT32_MAX;
  void grow();

  std::vector<std::uint32_t> words_;
  std::vector<std::uint64_t> starts_{0};
  std::vector<Slot> slots_ = std::vector<Slot>(64);
};

}  // namespace microtome::engine
