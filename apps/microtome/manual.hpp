// What is written from the commands' own declarations, so that it cannot fall behind them.
#pragma once

#include <string>

#include <microtome/terms.hpp>

namespace microtome::cli {

std::string manual_page(const std::vector<CommandInfo>& commands);
/// docs/reference/commands.md.
std::string command_reference(const std::vector<CommandInfo>& commands);
std::string bash_completion(const std::vector<CommandInfo>& commands);

}  // namespace microtome::cli
