#include "csp/commands/script_options.hpp"
#include "csp/formats/cspm_reader.hpp"

namespace microtome::csp {
namespace {

struct CheckRequest {
  std::vector<std::string> properties;
  std::optional<std::uint64_t> line;
  std::optional<std::string> process;
  Engine engine = Engine::Auto;
  WitnessDetail detail;
};

OptionTable check_options(CheckRequest& request) {
  return OptionTable{
             {"property",
              &request.properties,
              "FORMULA",
              "An assertion such as 'SPEC [T= IMPL', or LTL over the events of " OPTION("process"),
              {.excludes = {"line"}}},
             {"line", &request.line, "N", "Check only the assertion that starts on this line", {.least = 1}},
             process_option(request.process),
             engine_option(request.engine),
         } +
         options_of(request.detail);
}

bool is_assertion(std::string_view text) {
  return std::ranges::any_of(std::array{":[", "[T=", "[F=", "[FD=", "|="},
                             [&](const char* mark) { return text.find(mark) != std::string_view::npos; });
}

AssertionResult check_given_property(const std::string& text, const CheckRequest& request, LoadedScript& loaded,
                                     Checker& checker) {
  const Source source = command::option_text("property", text);
  AssertionResult result;
  if (is_assertion(text)) {
    result = checker.check(read_cspm_assertion(loaded.script(), source));
  } else {
    const EventFormula formula = parse_event_formula(loaded.evaluator(), source, {0, source.text().size()});
    result = checker.satisfies(loaded.process(request.process), formula);
    result.name = text;
  }
  loaded.pass_on_warnings();
  result.line = 0;
  return result;
}

Result check_script(const CheckRequest& request, LoadedScript& loaded, Context& context) {
  if (request.process && std::ranges::all_of(request.properties, is_assertion))
    throw InputError(OPTION("process") " needs an LTL formula as " OPTION("property"),
                     "an assertion names its own processes");
  Checker checker(loaded.evaluator(), request.engine);
  const auto report = std::make_shared<AssertionsReport>();
  report->detail = request.detail;
  std::vector<AssertionResult>& results = report->results;
  for (const std::string& text : request.properties)
    results.push_back(check_given_property(text, request, loaded, checker));
  try {
    for (const Assertion& assertion : loaded.script().assertions) {
      if (request.properties.empty() && (!request.line || assertion.place.line() == *request.line))
        results.push_back(checker.check(assertion));
    }
  } catch (const InputError&) {
    // A person still wants the verdicts so far. A program or a file might take them for all.
    report->conclusion = "The next assertion has an error.";
    if (std::optional<Terminal> out = context.live_text()) report->write_text(*out);
    throw;
  }
  if (results.empty()) {
    throw InputError(Diagnostic{.message = request.line
                                               ? fmt::format("no assertion starts on line {}", *request.line)
                                               : "this script has no assertions",
                                .hint = "give one with " OPTION("property") ", such as 'SYSTEM :[deadlock free]'",
                                .file = context.file().source.name()});
  }
  return command::result_of_checks(report);
}

}  // namespace

Command check_command() {
  return {.name = "check",
          .kind = script_kind,
          .summary = "Decide properties over all runs",
          .example = "examples/csp/philosophers.csp",
          .offers = {"csv", "html", "junit"},
          .new_request = command::requests(check_options, on_script<CheckRequest, check_script>)};
}

}  // namespace microtome::csp
