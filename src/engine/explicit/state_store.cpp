#include "engine/explicit/state_store.hpp"

#include <algorithm>

#include "support/error.hpp"
#include "support/random.hpp"

namespace microtome::engine {

std::pair<StateId, bool> StateStore::insert(PackedState state) {
  std::uint64_t mixed = state.size();
  for (const std::uint32_t word : state) mixed = std::rotl((mixed ^ word) * 0x9E3779B97F4A7C15, 29);
  const auto hash = static_cast<std::uint32_t>(mix_bits(mixed));

  const std::size_t mask = slots_.size() - 1;
  std::size_t at = hash & mask;
  for (; slots_[at].id != vacant; at = (at + 1) & mask) {
    if (slots_[at].hash == hash && std::ranges::equal((*this)[slots_[at].id], state))
      return {slots_[at].id, false};
  }
  if (size() >= vacant / 2) throw LimitReached("explicit search holds at most 2^31 states");
  const auto id = static_cast<StateId>(size());
  slots_[at] = {hash, id};
  words_.insert(words_.end(), state.begin(), state.end());
  starts_.push_back(words_.size());
  if (size() * 3 > slots_.size() * 2) grow();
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
