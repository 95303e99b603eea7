// Xie and Beerel's search for terminal components. What a state reaches is an attractor if all of it leads back;
// either way, nothing else that leads to that state lies in one. Both closures are computed by saturation.

#include "engine/mdd/attractors.hpp"

#include "support/random.hpp"

namespace microtome::mdd {
namespace {

constexpr std::size_t random_steps_per_component = 20;

/// A random walk usually ends in an attractor, which saves a round for each component that it passes through.
State wander(StateSpace& space, State state, Random& random) {
  for (std::size_t left = random_steps_per_component * state.size(); left > 0; --left) {
    auto next = space.successors(state);
    state = std::move(next[random.below(next.size())].second);
  }
  return state;
}

}  // namespace

void for_each_cyclic_attractor(StateSpace& space, const std::function<bool(const StateSet&)>& visit) {
  const std::vector<EventId> events = space.all_events();
  const auto forward = space.steps(events, Direction::Forward);
  const auto backward = space.steps(events, Direction::Backward);
  const StateSet& all = space.reachable();
  // No step leaves this set, since only whole basins are taken from it.
  StateSet open = all - backward->closure(space.disabling(all, events), all);
  Random random(1);
  for (StateSet promising = open; !open.empty();) {
    const StateSet pivot =
        space.only(wander(space, space.list(promising.empty() ? open : promising, 1)[0], random));
    const StateSet basin = backward->closure(pivot, open);
    const StateSet reached = forward->closure(pivot);
    promising = reached - basin;
    if (promising.empty() && !visit(reached)) return;
    open -= basin;
  }
}

}  // namespace microtome::mdd
