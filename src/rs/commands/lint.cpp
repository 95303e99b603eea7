#include "rs/commands/reports/lint.hpp"

#include "rs/commands/model_options.hpp"

namespace microtome::cli {
namespace {

constexpr Option all_findings{"--all", "", "List every finding, and sum up none"};
constexpr Option strict{"--strict", "", "Exit with 1 if there is a finding"};

Exit lint_model(Invocation& call) {
  const rs::Model model = read_model(call, call.source(), call.format());
  call.warn_unless_text(all_findings);
  const std::vector<analysis::Finding> findings = analysis::lint(model, call.budget());
  call.emit(report::lint_report(model, findings, call.has(all_findings)));
  return call.has(strict) && !findings.empty() ? Exit::Violated : Exit::Done;
}

const Registration lint_registration({
    .name = "lint",
    .kind = formats::ModelKind::ReactionSystem,
    .summary = "List likely modelling mistakes",
    .example = "examples/lac-operon.rxs",
    .options = with_model_options({all_findings, strict}),
    .run = lint_model,
});

}  // namespace
}  // namespace microtome::cli
