#include "csp/check/scenarios.hpp"
#include "csp/commands/script_options.hpp"
#include "csp/formats/cspm_reader.hpp"
#include "support/text.hpp"

namespace microtome::csp {
namespace {

constexpr command::Option test_purpose{"--purpose", "PROCESS",
                                       "Follows the process, and does a mark after each trace of interest"};
constexpr command::Option purpose_marks{"--marks", "SET", "The purpose's own events (default: {| accept |})"};
constexpr command::Option scenario_count{"--count", "N", "How many of the shortest traces to list (default 1)"};

command::Exit list_scenarios(command::Invocation& invocation, LoadedScript& loaded) {
  Evaluator& evaluator = loaded.evaluator();
  const Value purpose = evaluator.process(loaded.expression(test_purpose));
  const bool has_marks = invocation.has(purpose_marks);
  if (!has_marks && !loaded.script().globals.contains("accept")) {
    throw InputError("the script has no channel 'accept' for the purpose to mark traces with",
                     "name its marks with --marks");
  }
  const Value marks =
      evaluator.event_set(has_marks ? loaded.expression(purpose_marks)
                                    : read_cspm_expression(loaded.script(), Source("--marks", "{| accept |}")));
  const std::size_t wanted = invocation.count(scenario_count, 1, 1'000'000).value_or(1);
  Semantics semantics(evaluator);
  std::vector<std::vector<std::string>> traces;
  for (const std::vector<Event>& trace : marked_traces(semantics, loaded.process(), purpose, marks, wanted)) {
    traces.push_back(texts_of(trace, [&](Event event) { return evaluator.text(event); }));
  }
  const command::Exit exit = traces.empty() ? command::Exit::Violated : command::Exit::Done;
  invocation.emit(scenarios_report(std::move(traces), wanted));
  return exit;
}

const command::Registration test_csp({
    .name = "test",
    .kind = command::ModelKind::Csp,
    .summary = "List the shortest traces that meet a test purpose",
    .example = "examples/csp/messages.csp --process Phone --purpose Moves --count 2",
    .options = {csp_option::process, test_purpose, purpose_marks, scenario_count},
    .run = [](command::Invocation& invocation) { return run_on_script(invocation, list_scenarios); },
});

}  // namespace
}  // namespace microtome::csp
