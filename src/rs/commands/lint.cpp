#include "rs/commands/reports/lint.hpp"

#include "rs/commands/model_options.hpp"

namespace microtome::rs {
namespace {

constexpr command::Option all_findings{"--all", "", "List every finding, and sum up none"};
constexpr command::Option strict{"--strict", "", "Exit with 1 if there is a finding"};

command::Exit lint_model(command::Invocation& call) {
  const Model model = read_model(call, call.source(), call.format());
  call.warn_unless_text(all_findings);
  const std::vector<Finding> findings = lint(model, call.budget());
  call.emit(lint_report(model, findings, call.has(all_findings)));
  return call.has(strict) && !findings.empty() ? command::Exit::Violated : command::Exit::Done;
}

const command::Registration lint_registration({
    .name = "lint",
    .kind = command::ModelKind::ReactionSystem,
    .summary = "List likely modelling mistakes",
    .example = "examples/lac-operon.rxs",
    .options = with_model_options({all_findings, strict}),
    .run = lint_model,
});

}  // namespace
}  // namespace microtome::rs
