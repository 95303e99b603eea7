#include "cli/command.hpp"

#include <algorithm>
#include <array>
#include <tuple>

namespace microtome::cli {
namespace {

std::vector<Command>& registry() {
  static std::vector<Command> commands;
  return commands;
}

}  // namespace

Registration::Registration(Command command) {
  command.options.insert(command.options.end(), {option::json, option::output, option::format, option::threads,
                                                 option::time_limit, option::memory_limit});
  registry().push_back(std::move(command));
}

std::vector<Command> registered_commands() {
  constexpr std::array<std::string_view, 17> order{
      "run",       "slice",   "why",    "step",      "lint", "check",  "states",  "reduce", "attractors",
      "conserved", "compare", "screen", "intervene", "test", "mutate", "convert", "merge"};
  std::vector<Command> commands = registry();
  std::ranges::sort(commands, {}, [&](const Command& command) {
    return std::tuple(std::ranges::find(order, command.name), command.name, command.kind);
  });
  return commands;
}

}  // namespace microtome::cli
