// What `states` and `check` share for stochastic networks and for Boolean networks under asynchronous update.
#pragma once

#include "command/context.hpp"
#include "engine/async/check.hpp"

namespace microtome::command {

namespace async_option {
inline constexpr Option full{"--full", "", "Show every step of a long counterexample"};
}  // namespace async_option

struct AsyncProperty {
  std::string name;
  std::size_t line = 0;
  /// A result of analysis::branching_form.
  logic::Formula formula;
  /// For a property that may divide by zero. Such a comparison then counts in favour of `formula` and against this
  /// version of it, and the property has a verdict only if both have the same.
  std::optional<logic::Formula> if_undefined_fails;
  Place place;
};

Exit count_async_states(Invocation& invocation, engine::AsyncModel& model);
Exit check_async_properties(Invocation& invocation, engine::AsyncModel& model,
                            const std::vector<AsyncProperty>& properties);

}  // namespace microtome::command
