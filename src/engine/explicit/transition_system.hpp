#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <span>

namespace microtome::engine {

/// A state, packed by its model. States are equal when their words are; their lengths may differ.
using PackedState = std::span<const std::uint32_t>;
/// What a step means is the model's business: an event, or the number of a move among a state's moves.
using StepLabel = std::uint64_t;

/// The form that every kind of model lowers to for explicit search.
class TransitionSystem {
 public:
  /// Returns false to stop the enumeration. The state is valid only during the call.
  using Visit = std::function<bool(StepLabel, PackedState)>;

  virtual ~TransitionSystem() = default;
  virtual void initial_states(const std::function<void(PackedState)>& visit) = 0;
  /// Always enumerates a state's successors in the same order.
  virtual void successors(PackedState state, const Visit& visit) = 0;
  /// A clone for another thread, or nothing if the search has to stay on one. Clones run beside each other but
  /// never beside the original. A clone may throw to decline a state: the original is then asked instead.
  virtual std::unique_ptr<TransitionSystem> clone() { return nullptr; }
};

}  // namespace microtome::engine
