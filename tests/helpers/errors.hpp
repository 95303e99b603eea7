#pragma once

#include <fmt/core.h>

#include <string>

#include "support/error.hpp"

namespace microtome::testing {

/// "line:column: message | hint" of the InputError that `action` throws, or "no error".
template <class Action>
std::string error_of(Action&& action) {
  try {
    action();
  } catch (const InputError& error) {
    const Diagnostic& found = error.diagnostic();
    return spelled(fmt::format("{}:{}: {} | {}", found.line, found.column, found.message, found.hint));
  }
  return "no error";
}

}  // namespace microtome::testing
