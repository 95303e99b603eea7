// What is written from the commands' own declarations, so that it cannot fall behind them.
#pragma once

#include <string>

#include "command/command.hpp"

namespace microtome::cli {

std::string manual_page(const std::vector<Command>& commands);
/// docs/commands.md.
std::string command_reference(const std::vector<Command>& commands);
std::string bash_completion(const std::vector<Command>& commands);

}  // namespace microtome::cli
