#include "crn/commands/reports/test_results.hpp"
#include "crn/commands/suite_options.hpp"

namespace microtome::crn {
namespace {

command::Exit run_tests(command::Invocation& invocation) {
  const LoadedSuite loaded = load_suite(invocation);
  const Suite& suite = loaded.suite;
  const Study study(suite, loaded.plan, invocation.budget());
  auto results = run_study(invocation, loaded, study);
  if (!results) return command::Exit::Done;

  TestResults tested{suite, loaded.plan, std::move(results->front())};
  for (std::size_t t = 0; t < suite.tests.size(); ++t) {
    const Test& test = suite.tests[t];
    const std::vector<Outcome>& outcomes = tested.results.outcomes[t];
    const Score& score = tested.scores.emplace_back(score_of(suite, test, outcomes));
    tested.verdict = combined(tested.verdict, score.verdict);
    auto& example = tested.counterexamples.emplace_back();
    if (!is_failure(score.verdict)) continue;
    example = {explain_test(study.original(), test, loaded.plan.cases[t], outcomes, !has_single_case(invocation))};
    example->replay = replay_command(invocation, suite, test, example->explanation.failed.concrete);
  }
  invocation.emit(test_report(tested));
  return is_failure(tested.verdict)        ? command::Exit::Violated
         : tested.verdict == Verdict::Pass ? command::Exit::Done
                                           : command::Exit::Undecided;
}

const command::Registration test_command({
    .name = "test",
    .kind = command::ModelKind::TestSuite,
    .summary = "Test a stochastic network against a suite",
    .example = "examples/crn/subtraction.tests",
    .options = with_suite_options({}),
    .run = run_tests,
});

}  // namespace
}  // namespace microtome::crn
