#pragma once

// Runs of a class, and the textbook semantics that each of them is replayed on.

#include "cspoz/model/class.hpp"

namespace microtome::cspoz {

struct State {
  PointId point = 0;
  std::vector<Number> values;
  bool operator==(const State&) const = default;
};

struct Action {
  ChannelId channel = internal;
  std::vector<Number> arguments;
};

/// `actions[i]` leads from `states[i]` to `states[i + 1]`.
struct Run {
  std::vector<State> states;
  std::vector<Action> actions;
  /// Whether no event follows the last state.
  bool stops = false;
  /// For an infinite run, the earlier state that the last one repeats.
  std::optional<std::size_t> loop_start;
  /// Variables that the repetition leaves out: they differ from round to round, and decide nothing.
  std::vector<VariableId> drifting;
};

/// Whether the class can start with these values.
bool is_initial(const Class& spec, const std::vector<Number>& values);
/// Whether the class can take this step. A point that diverges may step to the halt.
bool is_step(const Class& spec, const State& from, const Action& action, const State& to);
/// Whether the class can take every step of the run, and any loop closes.
bool is_run(const Class& spec, const Run& run);
/// For a run that stops or loops.
bool satisfies(const Run& run, const Property& property);

/// "req.3", with the values of the parameters as CSP writes them.
std::string action_text(const Class& spec, const Action& action);
/// "aFloor = 0, door = ajar". With `before`, only the variables that differ from it.
std::string values_text(const Class& spec, const State& state, const State* before = nullptr);

}  // namespace microtome::cspoz
