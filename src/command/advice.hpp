// What to suggest to a user who has guessed a word from another command or another tool.
#pragma once

#include "command/options.hpp"

namespace microtome::command {

/// The command that does what `typed` names, or one that it could be a slip for. Empty if there is none.
std::string command_advice(std::string_view typed, std::span<const std::string> names);

/// The options of `table` that stand for much the same as the option `id`. Empty if there are none.
std::string option_advice(std::string_view id, const OptionTable& table);

/// The options of `table` that a stray argument was most likely meant for. Empty if there are none.
std::string argument_advice(const OptionTable& table);

}  // namespace microtome::command
