#include "engine/explicit/state_store.hpp"

#include <algorithm>

#include "support/error.hpp"
#include "support/random.hpp"

namespace microtome::engine {

std::uint32_t StateStore::hash_of(PackedState state) {
  std::uint64_t mixed = state.size();
  for (const std::uint32_t word : state) mixed = std::rotl((mixed ^ word) * 0x9E3779B97F4A7C15, 29);
  return static_cast<std::uint32_t>(mix_bits(mixed));
}

std::size_t StateStore::slot_for(PackedState state, std::uint32_t hash) const {
  const std::size_t mask = slots_.size() - 1;
  std::size_t at = hash & mask;
  while (slots_[at].id != vacant &&
         (slots_[at].hash != hash || !std::ranges::equal((*this)[slots_[at].id], state))) {
    at = (at + 1) & mask;
  }
  return at;
}

std::optional<StateId> StateStore::find(PackedState state, std::uint32_t hash) const {
  const StateId id = slots_[slot_for(state, hash)].id;
  return id == vacant ? std::nullopt : std::optional(id);
}

std::pair<StateId, bool> StateStore::insert(PackedState state, std::uint32_t hash) {
  Slot& slot = slots_[slot_for(state, hash)];
  if (slot.id != vacant) return {slot.id, false};
  if (size_ >= vacant / 2) throw LimitReached("explicit search holds at most 2^31 states");
  if (size_ == 0) width_ = state.size();
  if (state.size() != width_ && starts_.empty()) {
    for (std::size_t i = 0; i <= size_; ++i) starts_.push_back(i * width_);
  }
  const auto id = static_cast<StateId>(size_++);
  slot = {hash, id};
  words_.insert(words_.end(), state.begin(), state.end());
  if (!starts_.empty()) starts_.push_back(words_.size());
  if (size_ * 3 > slots_.size() * 2) grow();
  return {id, true};
}

void StateStore::grow() {
  std::vector<Slot> wider(slots_.size() * 2);
  const std::size_t mask = wider.size() - 1;
  for (const Slot& slot : slots_) {
    if (slot.id == vacant) continue;
    std::size_t at = slot.hash & mask;
    while (wider[at].id != vacant) at = (at + 1) & mask;
    wider[at] = slot;
  }
  slots_ = std::move(wider);
}

}  // namespace microtome::engine
