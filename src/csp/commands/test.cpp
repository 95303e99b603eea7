#include "csp/commands/script_options.hpp"
#include "csp/check/scenarios.hpp"
#include "csp/formats/cspm_reader.hpp"
#include "support/text.hpp"

namespace microtome::cli {
namespace {

constexpr Option test_purpose{"--purpose", "PROCESS",
                              "Follows the process, and does a mark after each trace of interest"};
constexpr Option purpose_marks{"--marks", "SET", "The purpose's own events (default: {| accept |})"};
constexpr Option scenario_count{"--count", "N", "How many of the shortest traces to list (default 1)"};

Exit list_scenarios(Invocation& invocation, LoadedScript& loaded) {
  csp::Evaluator& evaluator = loaded.evaluator();
  const csp::Value purpose = evaluator.process(loaded.expression(test_purpose));
  const bool has_marks = invocation.has(purpose_marks);
  if (!has_marks && !loaded.script().globals.contains("accept")) {
    throw InputError("the script has no channel 'accept' for the purpose to mark traces with",
                     "name its marks with --marks");
  }
  const csp::Value marks = evaluator.event_set(
      has_marks ? loaded.expression(purpose_marks)
                : formats::read_cspm_expression(loaded.script(), Source("--marks", "{| accept |}")));
  const std::size_t wanted = invocation.count(scenario_count, 1, 1'000'000).value_or(1);
  csp::Semantics semantics(evaluator);
  std::vector<std::vector<std::string>> traces;
  for (const std::vector<csp::Event>& trace :
       csp::marked_traces(semantics, loaded.process(), purpose, marks, wanted)) {
    traces.push_back(texts_of(trace, [&](csp::Event event) { return evaluator.text(event); }));
  }
  const Exit exit = traces.empty() ? Exit::Violated : Exit::Done;
  invocation.emit(report::scenarios_report(std::move(traces), wanted));
  return exit;
}

const Registration test_csp({
    .name = "test",
    .kind = formats::ModelKind::Csp,
    .summary = "List the shortest traces that meet a test purpose",
    .example = "examples/csp/messages.csp --process Phone --purpose Moves --count 2",
    .options = {csp_option::process, test_purpose, purpose_marks, scenario_count},
    .run = [](Invocation& invocation) { return run_on_script(invocation, list_scenarios); },
});

}  // namespace
}  // namespace microtome::cli
