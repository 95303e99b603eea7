// What `states` and `check` share for all models whose events happen one at a time.
#pragma once

#include "command/command.hpp"
#include "engine/async/check.hpp"

namespace microtome::command {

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

/// The row of the option that lifts the limit on the length of a counterexample in the text.
Option full_option(bool& full);

Result count_async_states(engine::AsyncModel& model, Context& context);
/// Leaves the verdict unknown at a limit.
engine::AsyncResult check_async_property(engine::AsyncChecker& checker, const engine::AsyncModel& model,
                                         const AsyncProperty& property);
Result check_async_properties(std::shared_ptr<engine::AsyncModel> model,
                              const std::vector<AsyncProperty>& properties, bool full, Context& context);

}  // namespace microtome::command
