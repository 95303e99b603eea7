#pragma once

#include "command/context.hpp"
#include "csp/check/checker.hpp"
#include "csp/commands/reports/assertions.hpp"

namespace microtome::csp {

namespace csp_option {
inline constexpr command::Option process{"--process", "EXPRESSION",
                                         "The process, such as SYSTEM or 'P(3)' (default: MAIN or SYSTEM)"};
inline constexpr command::Option engine{"--engine", "auto|explicit|dd",
                                        "Search state by state, or saturate decision diagrams"};
inline constexpr command::Option reveal{"--reveal", "", "Show the hidden steps of each counterexample"};
inline constexpr command::Option slice{"--slice", "", "Show only the steps that each failure depends on"};
inline constexpr command::Option full{"--full", "", "Show every step of a long counterexample"};
}  // namespace csp_option

/// The script that a command was given, and the options that are expressions in its scope.
class LoadedScript {
 public:
  explicit LoadedScript(command::Invocation& invocation);

  Script& script() { return script_; }
  Evaluator& evaluator() { return evaluator_; }
  /// Throws InputError if the option is missing.
  const Expr& expression(const command::Option& option);
  /// Hands the invocation what the parser had to say of the options read so far.
  void pass_on_warnings();
  /// What --process names.
  Value process();

 private:
  command::Invocation& invocation_;
  Script script_;
  Evaluator evaluator_;
};

/// Reads the script and runs `command` on a stack deep enough for its recursion.
command::Exit run_on_script(command::Invocation& invocation,
                            command::Exit (*command)(command::Invocation&, LoadedScript&));

Engine csp_engine(const command::Invocation& invocation);
WitnessDetail witness_detail(command::Invocation& invocation);
/// A failure outweighs an undecided result.
command::Exit exit_for(std::span<const Result> results);

}  // namespace microtome::csp
