#pragma once

#include "command/context.hpp"
#include "csp/check/checker.hpp"
#include "csp/commands/reports/assertions.hpp"

namespace microtome::cli {

namespace csp_option {
inline constexpr Option process{"--process", "EXPRESSION",
                                "The process, such as SYSTEM or 'P(3)' (default: MAIN or SYSTEM)"};
inline constexpr Option engine{"--engine", "auto|explicit|dd",
                               "Search state by state, or saturate decision diagrams"};
inline constexpr Option reveal{"--reveal", "", "Show the hidden steps of each counterexample"};
inline constexpr Option slice{"--slice", "", "Show only the steps that each failure depends on"};
inline constexpr Option full{"--full", "", "Show every step of a long counterexample"};
}  // namespace csp_option

/// The script that a command was given, and the options that are expressions in its scope.
class LoadedScript {
 public:
  explicit LoadedScript(Invocation& invocation);

  csp::Script& script() { return script_; }
  csp::Evaluator& evaluator() { return evaluator_; }
  /// Throws InputError if the option is missing.
  const csp::Expr& expression(const Option& option);
  /// Hands the invocation what the parser had to say of the options read so far.
  void pass_on_warnings();
  /// What --process names.
  csp::Value process();

 private:
  Invocation& invocation_;
  csp::Script script_;
  csp::Evaluator evaluator_;
};

/// Reads the script and runs `command` on a stack deep enough for its recursion.
Exit run_on_script(Invocation& invocation, Exit (*command)(Invocation&, LoadedScript&));

csp::Engine csp_engine(const Invocation& invocation);
report::WitnessDetail witness_detail(Invocation& invocation);
/// A failure outweighs an undecided result.
Exit exit_for(std::span<const csp::Result> results);

}  // namespace microtome::cli
