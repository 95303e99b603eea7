#pragma once

#include <string_view>

#include "crn/suite/runner.hpp"

namespace microtome::crn {

/// The paper's classes. Always is its "deterministic". Mixed is for a test or mutant with both kinds of failure.
/// Undecided is for a required probability that the runs neither show nor refute, and for aborted runs.
enum class TestVerdict { Pass, Undecided, Flaky, Always, Mixed };

std::string_view name_of(TestVerdict verdict);
inline bool is_failure(TestVerdict verdict) {
  return verdict >= TestVerdict::Flaky;
}
/// The verdict on a whole, from those on two parts.
TestVerdict combined(TestVerdict one, TestVerdict other);

/// At the evaluation time with this index.
TestVerdict verdict_of(const Suite& suite, const Test& test, const Outcome& outcome, std::size_t time);
inline TestVerdict verdict_of(const Suite& suite, const Test& test, const Outcome& outcome) {
  return verdict_of(suite, test, outcome, suite.times.size() - 1);
}

/// How the cases of one test did on one network, at one time.
struct Score {
  TestVerdict verdict = TestVerdict::Pass;
  /// Numbers of cases.
  std::size_t cases = 0;
  std::size_t always = 0;
  std::size_t flaky = 0;
  std::size_t undecided = 0;
  std::size_t aborted = 0;
  std::size_t unsettled = 0;
  /// The first case with the most failures, and their number.
  std::size_t worst_case = 0;
  std::uint64_t most_failures = 0;

  std::size_t failing() const { return always + flaky; }
};
Score score_of(const Suite& suite, const Test& test, std::span<const Outcome> outcomes, std::size_t time);
inline Score score_of(const Suite& suite, const Test& test, std::span<const Outcome> outcomes) {
  return score_of(suite, test, outcomes, suite.times.size() - 1);
}

/// The confidence interval for the chance that an attempt fails.
Range failure_interval(const Suite& suite, const Test& test, std::uint64_t failures);

}  // namespace microtome::crn
