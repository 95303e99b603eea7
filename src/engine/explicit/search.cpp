#include "engine/explicit/search.hpp"

#include <algorithm>
#include <deque>

#include "engine/explicit/state_store.hpp"
#include "support/error.hpp"

namespace microtome::engine {
namespace {

/// Labels are found again by enumeration, which saves storing one for every state.
Path path_to(StateId goal, const StateStore& store, const std::deque<StateId>& parents, TransitionSystem& system) {
  Path path;
  for (StateId id = goal;; id = parents[id]) {
    path.states.emplace_back(store[id].begin(), store[id].end());
    if (parents[id] == id) break;
  }
  std::ranges::reverse(path.states);
  for (std::size_t i = 1; i < path.states.size(); ++i) {
    system.successors(path.states[i - 1], [&](StepLabel label, PackedState next) {
      if (std::ranges::equal(next, path.states[i])) path.labels.push_back(label);
      return path.labels.size() < i;
    });
    ensure(path.labels.size() == i, "each step of a path is a transition");
  }
  return path;
}

}  // namespace

SearchResult find_shortest_path(TransitionSystem& system, const std::function<bool(PackedState)>& is_goal,
                                const Budget& budget, std::uint64_t most_steps) {
  StateStore store;
  std::deque<StateId> parents;
  std::optional<StateId> goal;
  const auto reach = [&](PackedState state, std::optional<StateId> parent) {
    const auto [id, is_new] = store.insert(state);
    if (!is_new) return;
    parents.push_back(parent.value_or(id));
    if (!goal && is_goal(state)) goal = id;
  };
  system.initial_states([&](PackedState state) { reach(state, std::nullopt); });

  StateId next = 0;
  std::uint64_t transitions = 0;
  std::vector<std::uint32_t> current;
  for (std::uint64_t depth = 0; !goal && next < store.size() && depth < most_steps; ++depth) {
    for (const std::size_t layer_end = store.size(); !goal && next < layer_end; ++next) {
      current.assign(store[next].begin(), store[next].end());
      system.successors(current, [&](StepLabel /*label*/, PackedState state) {
        if (++transitions % 1024 == 0) budget.check({"states searched", store.size()});
        reach(state, next);
        return !goal;
      });
    }
  }
  if (goal) return {path_to(*goal, store, parents, system), store.size()};

  // The states on the bound may lead only to known ones, and then nothing was missed.
  const std::size_t within_bound = store.size();
  for (; next < within_bound && store.size() == within_bound; ++next) {
    current.assign(store[next].begin(), store[next].end());
    system.successors(current, [&](StepLabel /*label*/, PackedState state) {
      budget.poll({"transitions searched", ++transitions});
      return !store.insert(state).second;
    });
  }
  return {.states = within_bound, .complete = store.size() == within_bound};
}

}  // namespace microtome::engine
