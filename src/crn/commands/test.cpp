#include "crn/commands/suite_options.hpp"
#include "crn/commands/reports/test_results.hpp"

namespace microtome::cli {
namespace {

Exit run_tests(Invocation& invocation) {
  const LoadedSuite loaded = load_suite(invocation);
  const crn::Suite& suite = loaded.suite;
  const crn::Study study(suite, loaded.plan, invocation.budget());
  auto results = run_study(invocation, loaded, study);
  if (!results) return Exit::Done;

  report::TestResults tested{suite, loaded.plan, std::move(results->front())};
  for (std::size_t t = 0; t < suite.tests.size(); ++t) {
    const crn::Test& test = suite.tests[t];
    const std::vector<crn::Outcome>& outcomes = tested.results.outcomes[t];
    const crn::Score& score = tested.scores.emplace_back(crn::score_of(suite, test, outcomes));
    tested.verdict = crn::combined(tested.verdict, score.verdict);
    auto& example = tested.counterexamples.emplace_back();
    if (!crn::is_failure(score.verdict)) continue;
    example = {
        crn::explain_test(study.original(), test, loaded.plan.cases[t], outcomes, !has_single_case(invocation))};
    example->replay = replay_command(invocation, suite, test, example->explanation.failed.concrete);
  }
  invocation.emit(report::test_report(tested));
  return crn::is_failure(tested.verdict)        ? Exit::Violated
         : tested.verdict == crn::Verdict::Pass ? Exit::Done
                                                : Exit::Undecided;
}

const Registration test_command({
    .name = "test",
    .kind = formats::ModelKind::TestSuite,
    .summary = "Test a stochastic network against a suite",
    .example = "examples/crn/subtraction.tests",
    .options = with_suite_options({}),
    .run = run_tests,
});

}  // namespace
}  // namespace microtome::cli
