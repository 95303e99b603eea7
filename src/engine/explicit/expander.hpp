#pragma once

#include <functional>
#include <memory>
#include <vector>

#include "engine/explicit/state_store.hpp"
#include "support/budget.hpp"

namespace microtome::engine {

struct Step {
  StateId source = 0;
  StepLabel label = 0;
  StateId target = 0;
  /// Whether this step put the target into the store.
  bool is_new = false;
};

/// The inner loop of every breadth-first search. Threads compute successors and look them up while the store
/// stands still; one thread then adds the new ones in order. So states get the same numbers on any thread count.
class Expander {
 public:
  using OnStep = std::function<bool(const Step&)>;

  Expander(TransitionSystem& system, StateStore& store, const Budget& budget);

  /// Reports, in order and on the calling thread, each step from the states `first` to `last` - 1.
  /// Stops and returns false when `on_step` does.
  bool expand(StateId first, StateId last, const OnStep& on_step);

 private:
  /// The steps of some neighbouring states, as a clone of the system found them.
  struct Batch {
    struct Found {
      StepLabel label;
      StateId source;
      std::uint32_t hash;
      std::uint32_t words_end;
      std::optional<StateId> target;
    };
    std::unique_ptr<TransitionSystem> clone;
    std::vector<Found> steps;
    std::vector<std::uint32_t> words;
    /// The first state that the clone did not finish.
    StateId done = 0;

    PackedState state(std::size_t index) const;
  };

  bool expand_directly(StateId first, StateId last, const OnStep& on_step);
  void fill(Batch& batch, StateId first, StateId last) const;
  bool merge(const Batch& batch, const OnStep& on_step);
  bool has_clones();

  TransitionSystem& system_;
  StateStore& store_;
  const Budget& budget_;
  std::vector<Batch> batches_;
  bool asked_for_clones_ = false;
  std::vector<std::uint32_t> current_;
  std::uint64_t work_ = 0;
};

}  // namespace microtome::engine
