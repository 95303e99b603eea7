#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <vector>

#include "engine/explicit/transition_system.hpp"
#include "support/budget.hpp"

namespace microtome::engine {

/// A run: `labels[i]` leads from `states[i]` to `states[i + 1]`.
struct Path {
  std::vector<std::vector<std::uint32_t>> states;
  std::vector<StepLabel> labels;
};

struct SearchResult {
  /// A shortest path to a goal, if one was found.
  std::optional<Path> path;
  std::uint64_t states = 0;
  /// False when `most_steps` cut the search short, so that having no path proves nothing.
  bool complete = true;
};

/// Breadth-first search for a state that satisfies `is_goal`, within `most_steps` of an initial state.
SearchResult find_shortest_path(TransitionSystem& system, const std::function<bool(PackedState)>& is_goal,
                                const Budget& budget, std::uint64_t most_steps = UINT64_MAX);

}  // namespace microtome::engine
