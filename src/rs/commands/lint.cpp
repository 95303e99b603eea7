#include "rs/commands/reports/lint.hpp"
#include "rs/commands/commands.hpp"
#include "rs/commands/model_options.hpp"

namespace microtome::rs {
namespace {

struct LintRequest {
  bool all = false;
  bool strict = false;
  ModelOptions model;
};

OptionTable lint_options(LintRequest& request) {
  return OptionTable{
             {"all", &request.all, "", "List every finding, and sum up none", {.shapes_text = true}},
             {"strict", &request.strict, "", "Exit with 1 if there is a finding"},
         } +
         options_of(request.model);
}

Result lint_model(const LintRequest& request, Context& context) {
  const auto report = std::make_shared<LintReport>();
  // What load_model would warn of is among the findings.
  report->model =
      read_model(context.file(), request.model, context, {.lowering = std::nullopt, .takes_free_inputs = true});
  add_to_setting(report->model, context);
  report->findings = lint(report->model, context.budget());
  report->lists_all = request.all;
  return {report, request.strict && !report->findings.empty() ? Status::Violated : Status::Done};
}

}  // namespace

Command lint_command() {
  return {.name = "lint",
          .kind = model_kind,
          .summary = "List likely modelling mistakes",
          .example = "examples/lac-operon.rxs",
          .offers = {"csv"},
          .new_request = command::requests(lint_options, lint_model)};
}

}  // namespace microtome::rs
