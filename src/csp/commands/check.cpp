#include "csp/commands/script_options.hpp"
#include "csp/formats/cspm_reader.hpp"

namespace microtome::csp {
namespace {

constexpr command::Option csp_property{
    "--property", "FORMULA", "An assertion such as 'SPEC [T= IMPL', or LTL over the events of --process", true};
constexpr command::Option csp_line{"--line", "N", "Check only the assertion that starts on this line"};

bool is_assertion(std::string_view text) {
  return std::ranges::any_of(std::array{":[", "[T=", "[F=", "[FD=", "|="},
                             [&](const char* mark) { return text.find(mark) != std::string_view::npos; });
}

Result check_given_property(const std::string& text, LoadedScript& loaded, Checker& checker) {
  const Source source(std::string(csp_property.flag), text);
  Result result;
  if (is_assertion(text)) {
    result = checker.check(read_cspm_assertion(loaded.script(), source));
  } else {
    const EventFormula formula = parse_event_formula(loaded.evaluator(), source, {0, source.text().size()});
    result = checker.satisfies(loaded.process(), formula);
    result.name = text;
  }
  loaded.pass_on_warnings();
  result.line = 0;
  return result;
}

command::Exit check_script(command::Invocation& invocation, LoadedScript& loaded) {
  invocation.exclude(csp_property, csp_line);
  const std::vector<std::string> properties = invocation.texts(csp_property);
  if (invocation.has(csp_option::process) && std::ranges::all_of(properties, is_assertion)) {
    throw InputError("--process needs an LTL formula as --property", "an assertion names its own processes");
  }
  Checker checker(loaded.evaluator(), csp_engine(invocation));
  std::vector<Result> results;
  results.reserve(properties.size());
  for (const std::string& text : properties) results.push_back(check_given_property(text, loaded, checker));
  const auto line = invocation.count(csp_line, 1);
  try {
    for (const Assertion& assertion : loaded.script().assertions) {
      if (properties.empty() && (!line || assertion.place.line() == *line))
        results.push_back(checker.check(assertion));
    }
  } catch (const InputError&) {
    // A person still wants the verdicts so far. A program or a file might take them for all.
    if (!results.empty() && !invocation.has(option::json) && !invocation.has(option::output) &&
        !invocation.has(option::html))
      invocation.emit(assertions_report(std::move(results), witness_detail(invocation), {},
                                        "The next assertion has an error."));
    throw;
  }
  if (results.empty()) {
    throw InputError(Diagnostic{
        .message = line ? fmt::format("no assertion starts on line {}", *line) : "this script has no assertions",
        .hint = "give one with --property, such as 'SYSTEM :[deadlock free]'",
        .file = invocation.file});
  }
  const command::Exit exit = exit_for(results);
  invocation.emit(assertions_report(std::move(results), witness_detail(invocation)));
  return exit;
}

const command::Registration check_csp({
    .name = "check",
    .kind = command::ModelKind::Csp,
    .summary = "Decide properties over all runs",
    .example = "examples/csp/philosophers.csp",
    .options = {csp_property, csp_line, csp_option::process, csp_option::engine, csp_option::reveal,
                csp_option::slice, csp_option::full, option::html},
    .run = [](command::Invocation& invocation) { return run_on_script(invocation, check_script); },
});

}  // namespace
}  // namespace microtome::csp
