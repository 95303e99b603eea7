#include "command/command.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <tuple>

#include "command/options.hpp"
#include "support/text.hpp"

namespace microtome::command {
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

const Command& command_for(const std::vector<Command>& commands, const Arguments& arguments,
                           command::ModelKind kind) {
  std::vector<std::string> accepted;
  for (const Command& command : commands) {
    if (command.name != arguments.command) continue;
    accepted.emplace_back(command::describe(command.kind));
    if (command.kind != kind) continue;
    for (const auto& [flag, values] : arguments.given) {
      if (std::ranges::count(command.options, flag, &Option::flag) > 0) continue;
      throw InputError(fmt::format("{} does not apply to {}", flag, command::describe(kind)),
                       fmt::format("see 'microtome {} --help'", command.name));
    }
    if (command.operands.empty() && !arguments.operands.empty()) {
      throw InputError(fmt::format("unexpected argument '{}'", arguments.operands.front()));
    }
    return command;
  }
  throw InputError(Diagnostic{.message = fmt::format("'{}' takes {}, and this is {}", arguments.command,
                                                     prose_list(accepted, "or"), command::describe(kind)),
                              .hint = "if the format was misjudged, name it with --format",
                              .file = arguments.file});
}

}  // namespace microtome::command
