// How `slice` and `why` find the run and the facts that they are asked about.
#pragma once

#include <variant>

#include "rs/commands/model_options.hpp"
#include "rs/commands/reports/explanation.hpp"
#include "rs/sim/run.hpp"

namespace microtome::rs::rs_option {

inline constexpr command::Option at{
    "--at", "N", "The step (default: the first at which the facts hold; for absences, the last)"};
inline constexpr command::Option monitor{
    "--monitor", "FORMULA", "Stop where an sHML formula, such as 'never a', or a named property is violated"};
inline constexpr command::Option whole{"--whole", "", "Show the whole run, with what is kept highlighted"};
inline constexpr command::Option depth{"--depth", "N", "Show only N steps"};

}  // namespace microtome::rs::rs_option

namespace microtome::rs {

struct MarkedRun {
  Trace trace;
  std::vector<Mark> marks;
  Step at = 0;
  /// A sentence on how the run came about, if there is anything to say.
  std::string occasion;
};

/// "a, !b, c(3)".
std::vector<Fact> read_facts(const Model& model, const Source& text);

/// The facts as marks on a step of the trace. Throws InputError, saying when it does hold, for one that does not.
std::vector<Mark> marks_at(const Model& model, const Trace& trace, Step step, const std::vector<Fact>& facts);

/// The sentence that names the seed, or nothing for a run that made no choices.
std::string chance_note(const command::Invocation& call, const Run& run);

/// Runs to step `at`, or else to the first step at which the facts hold.
MarkedRun run_to_facts(command::Invocation& call, const Model& model, const std::vector<Fact>& facts,
                       std::optional<Step> at);

/// The value of --monitor: an sHML formula, or the name of one of the model's properties.
logic::Formula read_monitor_option(const command::Arguments& arguments, Model& model);

/// Runs under --monitor. If nothing violates it, reports that and returns the exit code instead.
std::variant<MarkedRun, command::Exit> run_to_violation(command::Invocation& call, Model& model);

/// Emits the explanation in the style that --whole and --depth ask for.
void emit_explanation(command::Invocation& call, const Model& model, const MarkedRun& run,
                      const Explanation& explanation);

}  // namespace microtome::rs
