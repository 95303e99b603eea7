#include "rs/commands/marked_run.hpp"
#include "rs/explain/backward.hpp"
#include "rs/explain/minimal.hpp"
#include "support/text.hpp"

namespace microtome::rs {
namespace {

constexpr command::Option minimal_option{"--minimal", "", "Find causes from which none can be dropped"};

command::Exit explain_facts(command::Invocation& call) {
  Model model = load_model(call);
  warn_of_unused_seed(call, model);
  const bool is_monitored = call.has(rs_option::monitor);
  if (call.operands.empty() != is_monitored) {
    throw InputError("give either facts or --monitor",
                     "a fact is an entity, as in lacZ, or its absence, as in '!lacZ'");
  }
  const std::variant<MarkedRun, command::Exit> found =
      is_monitored ? run_to_violation(call, model)
                   : run_to_facts(call, model, read_facts(model, Source("FACT", join(call.operands))),
                                  call.count(rs_option::at));
  if (const auto* exit = std::get_if<command::Exit>(&found)) return *exit;
  const auto& run = std::get<MarkedRun>(found);
  Explanation why = explain(model, run.trace, run.marks, call.budget());
  if (call.has(minimal_option)) why.minimal_causes = minimal_causes(model, run.trace, why, call.budget());
  emit_explanation(call, model, run, why);
  return is_monitored ? command::Exit::Violated : command::Exit::Done;
}

const command::Registration why_registration({
    .name = "why",
    .kind = command::ModelKind::ReactionSystem,
    .summary = "Explain why an entity is present, or why it is not",
    .example = "examples/lac-operon.rxs '!lacZ' --at 4",
    .operands = "FACT",
    .options = with_model_options({rs_option::at, minimal_option, rs_option::monitor, rs_option::whole,
                                   rs_option::depth, rs_option::steps, option::seed, option::html, option::dot,
                                   option::svg}),
    .run = explain_facts,
});

}  // namespace
}  // namespace microtome::rs
