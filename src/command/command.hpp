#pragma once

#include <array>
#include <string_view>
#include <vector>

#include "command/format.hpp"

namespace microtome::command {

enum class Exit { Done = 0, Violated = 1, BadInput = 2, Undecided = 3, InternalError = 4, Interrupted = 130 };

struct Option {
  /// Such as "--steps".
  std::string_view flag;
  /// What the value looks like; empty for a switch, and in square brackets if it may be left out.
  std::string_view value;
  std::string_view help;
  /// Whether it may be given more than once.
  bool repeats = false;
};

/// Options that mean the same wherever they are offered. Invocation acts on all of these itself.
namespace option {
// Every command has these.
inline constexpr Option format{"--format", "NAME", "The file's format, if its name or content misleads"};
inline constexpr Option output{"-o", "FILE", "Write the result to a file"};
inline constexpr Option json{"--json", "", "Print one JSON object"};
inline constexpr Option threads{"--threads", "N", "Use at most N threads (default: all cores)"};
inline constexpr Option time_limit{"--time-limit", "SECONDS", "Give up after this long"};
inline constexpr Option memory_limit{"--memory-limit", "SIZE", "Give up at this much memory, such as 500M or 4G"};
// A command lists those of these that it supports.
inline constexpr Option seed{"--seed", "N", "The seed of all random choices (default 1)"};
inline constexpr Option csv{"--csv", "", "Print a CSV table"};
inline constexpr Option html{"--html", "FILE", "Also write a report to explore in a browser"};
inline constexpr Option dot{"--dot", "FILE", "Also write the graph for Graphviz"};
inline constexpr Option svg{"--svg", "FILE", "Also draw the graph (needs Graphviz)"};
inline constexpr Option junit{"--junit", "FILE", "Also write the verdicts as JUnit XML"};
// `check` writes these itself.
inline constexpr Option witness{"--witness", "FILE", "Also write a model whose only run is the first witness"};
inline constexpr Option nusmv{"--nusmv", "FILE", "Also write the model and its properties for NuSMV"};
/// Every option that names a file to write.
inline constexpr std::array outputs{output, html, dot, svg, junit, witness, nusmv};
// share_work acts on this one.
inline constexpr Option shard{"--shard", "I/N", "Do only the Ith of N parts, and write it for 'merge'"};
}  // namespace option

struct Arguments;
class Invocation;

/// What one command does for one kind of model. Entries that share a name are one command to the user.
struct Command {
  std::string_view name;
  command::ModelKind kind;
  std::string_view summary;
  /// The arguments after the command's name, shown in --help and run by the tests.
  std::string_view example;
  /// The name of the arguments after the file, such as "FACT"; empty if there are none.
  std::string_view operands;
  std::vector<Option> options;
  Exit (*run)(Invocation&) = nullptr;
};

/// Each command's file holds one of these as a constant, which adds the command to the program.
struct Registration {
  explicit Registration(Command command);
};

/// In the order that --help lists them.
std::vector<Command> registered_commands();

/// The entry that `arguments` name for this kind of model. Throws InputError if there is none, or if it does not
/// take their options.
const Command& command_for(const std::vector<Command>& commands, const Arguments& arguments,
                           command::ModelKind kind);

}  // namespace microtome::command
