// How `slice` and `why` find the run and the facts that they are asked about.
#pragma once

#include <variant>

#include "rs/commands/model_options.hpp"
#include "rs/commands/reports/explanation.hpp"
#include "rs/sim/run.hpp"

namespace microtome::cli::rs_option {

inline constexpr Option at{"--at", "N",
                           "The step (default: the first at which the facts hold; for absences, the last)"};
inline constexpr Option monitor{"--monitor", "FORMULA",
                                "Stop where an sHML formula, such as 'never a', or a named property is violated"};
inline constexpr Option whole{"--whole", "", "Show the whole run, with what is kept highlighted"};
inline constexpr Option depth{"--depth", "N", "Show only N steps"};

}  // namespace microtome::cli::rs_option

namespace microtome::cli {

struct MarkedRun {
  rs::Trace trace;
  std::vector<slice::Mark> marks;
  rs::Step at = 0;
  /// A sentence on how the run came about, if there is anything to say.
  std::string occasion;
};

/// "a, !b, c(3)".
std::vector<slice::Fact> read_facts(const rs::Model& model, const Source& text);

/// The facts as marks on a step of the trace. Throws InputError, saying when it does hold, for one that does not.
std::vector<slice::Mark> marks_at(const rs::Model& model, const rs::Trace& trace, rs::Step step,
                                  const std::vector<slice::Fact>& facts);

/// The sentence that names the seed, or nothing for a run that made no choices.
std::string chance_note(const Invocation& call, const rs::Run& run);

/// Runs to step `at`, or else to the first step at which the facts hold.
MarkedRun run_to_facts(Invocation& call, const rs::Model& model, const std::vector<slice::Fact>& facts,
                       std::optional<rs::Step> at);

/// The value of --monitor: an sHML formula, or the name of one of the model's properties.
logic::Formula read_monitor_option(const Arguments& arguments, rs::Model& model);

/// Runs under --monitor. If nothing violates it, reports that and returns the exit code instead.
std::variant<MarkedRun, Exit> run_to_violation(Invocation& call, rs::Model& model);

/// Emits the explanation in the style that --whole and --depth ask for.
void emit_explanation(Invocation& call, const rs::Model& model, const MarkedRun& run,
                      const slice::Explanation& explanation);

}  // namespace microtome::cli
