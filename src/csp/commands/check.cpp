#include "csp/check/assertions.hpp"
#include "csp/commands/script_options.hpp"
#include "csp/formats/cspm_assertion.hpp"
#include "csp/formats/cspm_reader.hpp"
#include "csp/model/uses.hpp"
#include "support/text.hpp"

namespace microtome::csp {
namespace {

struct CheckRequest {
  std::vector<std::string> properties;
  std::optional<std::uint64_t> line;
  std::optional<std::string> process;
  Engine engine = Engine::Auto;
  WitnessDetail detail;
  bool untyped = false;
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
             untyped_option(request.untyped),
         } +
         options_of(request.detail);
}

/// A formula that is given as an option is an assertion about the process of another.
Assertion given_assertion(const std::string& text, const CheckRequest& request, LoadedScript& loaded) {
  const Source source = command::option_text("property", text);
  if (is_assertion(text)) {
    Assertion assertion = read_cspm_assertion(loaded.script(), source);
    if (loaded.types() != nullptr) loaded.types()->check(assertion);
    return assertion;
  }
  if (text.starts_with("deadlock free") || text.starts_with("divergence free") ||
      (text == "deterministic" && std::ranges::count(loaded.script().symbols, text, &Symbol::name) == 0))
    source.fail({0, text.size()}, "this names no process",
                fmt::format("write it as an assertion: 'SYSTEM :[{}]'", abbreviate(text)));
  return ltl_assertion(loaded.script(), loaded.process(request.process), source);
}

/// Every mistake that a verdict depends on is reported before the first verdict.
void require_sound(const std::vector<Assertion>& assertions, LoadedScript& loaded) {
  std::vector<const Expr*> roots;
  for (const Assertion& assertion : assertions)
    std::ranges::copy(assertion.expressions(), std::back_inserter(roots));
  loaded.require_sound(roots);
  loaded.pass_on_warnings();
  for (const Assertion& assertion : assertions) {
    try {
      if (assertion.kind == Assertion::Kind::Ltl && assertion.refusal.empty())
        formula_of(loaded.evaluator(), assertion);
    } catch (const LimitReached&) {
      // What is not supported leaves only its own assertion undecided.
      continue;
    }
  }
}

std::vector<AssertionsReport::Printed> printed_values(LoadedScript& loaded, Context& context) {
  std::vector<AssertionsReport::Printed> all;
  for (const Print& print : loaded.script().prints) {
    AssertionsReport::Printed& printed = all.emplace_back(print.text, print.expression->place.line());
    if (!Uses(loaded.script(), std::array{print.expression}).mistakes().empty()) continue;
    try {
      printed.value = loaded.evaluator().full_text(loaded.evaluator().evaluate(*print.expression));
    } catch (const InputError& error) {
      context.warnings().push_back(error.diagnostic());
    } catch (const LimitReached& limit) {
      context.warnings().push_back(print.expression->place.diagnose(limit.what()));
    }
  }
  return all;
}

Result check_script(const CheckRequest& request, LoadedScript& loaded, Context& context) {
  if (request.process && std::ranges::all_of(request.properties, is_assertion))
    throw InputError(OPTION("process") " needs an LTL formula as " OPTION("property"),
                     "an assertion names its own processes");
  std::vector<Assertion> assertions;
  for (const std::string& text : request.properties) assertions.push_back(given_assertion(text, request, loaded));
  for (const Assertion& assertion : loaded.script().assertions) {
    if (request.properties.empty() && (!request.line || assertion.place.line() == *request.line))
      assertions.push_back(assertion);
  }
  require_sound(assertions, loaded);
  const auto report = std::make_shared<AssertionsReport>();
  report->detail = request.detail;
  if (request.properties.empty() && !request.line) report->prints = printed_values(loaded, context);
  if (assertions.empty() && report->prints.empty()) {
    throw InputError(Diagnostic{.message = request.line
                                               ? fmt::format("no assertion starts on line {}", *request.line)
                                               : "this script has no assertions",
                                .hint = "give one with " OPTION("property") ", such as 'SYSTEM :[deadlock free]'",
                                .file = context.file().source.name()});
  }
  if (assertions.empty()) report->conclusion = "The script has no assertions.";
  try {
    check_assertions(loaded.script(), assertions, request.engine, context.budget(), report->results,
                     context.warnings());
  } catch (const InputError&) {
    // A person still wants the verdicts so far. A program or a file might take them for all.
    report->conclusion = "The next assertion has an error.";
    if (std::optional<Terminal> out = context.live_text()) report->write_text(*out);
    throw;
  }
  for (AssertionResult& result : report->results) {
    if (!request.properties.empty()) result.line = 0;
  }
  return command::result_of_checks(report);
}

}  // namespace

Command check_command() {
  return {.name = "check",
          .kind = script_kind,
          .summary = "Decide properties over all runs",
          .example = "examples/csp/philosophers.csp",
          .offers = {"csv", "html", "junit", "svg"},
          .new_request = command::requests(check_options, on_script<CheckRequest, check_script>)};
}

}  // namespace microtome::csp
