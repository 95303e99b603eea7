#include "crn/suite/verdict.hpp"

#include <algorithm>
#include <array>

#include "support/statistics.hpp"

namespace microtome::crn {

std::string_view name_of(TestVerdict verdict) {
  constexpr std::array names{"pass", "undecided", "flaky", "always", "mixed"};
  return names[static_cast<std::size_t>(verdict)];
}

TestVerdict combined(TestVerdict one, TestVerdict other) {
  return is_failure(one) && is_failure(other) && one != other ? TestVerdict::Mixed : std::max(one, other);
}

Range failure_interval(const Suite& suite, const Test& test, std::uint64_t failures) {
  return confidence_interval(failures, suite.attempts(test), suite.confidence);
}

TestVerdict verdict_of(const Suite& suite, const Test& test, const Outcome& outcome, std::size_t time) {
  if (outcome.aborted) return TestVerdict::Undecided;
  const std::uint64_t failures = outcome.failures[time];
  if (test.probability) {
    const Range failing = failure_interval(suite, test, failures);
    if (1 - failing.most >= *test.probability) return TestVerdict::Pass;
    if (1 - failing.least >= *test.probability) return TestVerdict::Undecided;
  }
  return failures == 0                      ? TestVerdict::Pass
         : failures == suite.attempts(test) ? TestVerdict::Always
                                            : TestVerdict::Flaky;
}

Score score_of(const Suite& suite, const Test& test, std::span<const Outcome> outcomes, std::size_t time) {
  Score score{.cases = outcomes.size()};
  for (std::size_t index = 0; index < outcomes.size(); ++index) {
    const Outcome& outcome = outcomes[index];
    const TestVerdict verdict = verdict_of(suite, test, outcome, time);
    score.verdict = combined(score.verdict, verdict);
    score.always += verdict == TestVerdict::Always ? 1 : 0;
    score.flaky += verdict == TestVerdict::Flaky ? 1 : 0;
    score.undecided += verdict == TestVerdict::Undecided ? 1 : 0;
    score.aborted += outcome.aborted ? 1 : 0;
    score.unsettled += outcome.unsettled[time] > 0 ? 1 : 0;
    if (outcome.failures[time] > score.most_failures) {
      score.most_failures = outcome.failures[time];
      score.worst_case = index;
    }
  }
  return score;
}

}  // namespace microtome::crn
