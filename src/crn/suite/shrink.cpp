// A greedy descent: of the neighbours of the failing case, the smallest that fails takes its place. Failures often
// hang on a parity, a difference or a ratio, so the neighbours include steps that keep each of those.

#include "crn/suite/shrink.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <set>

#include "crn/suite/follow_up.hpp"
#include "crn/suite/verdict.hpp"

namespace microtome::crn {
namespace {

using Counts = std::vector<double>;

/// What to take off a count: nearly all, then ever less.
Counts decrements_of(double count) {
  Counts steps{count, count - 1, count - 2, count - 3, 2};
  for (double step = std::floor(count / 2); step >= 1; step = std::floor(step / 2)) {
    steps.insert(steps.end(), {step, step + 1});
  }
  std::erase_if(steps, [&](double step) { return step < 1 || step > count; });
  return steps;
}

std::set<Counts> smaller_counts(const Counts& counts) {
  std::set<Counts> smaller;
  const auto add = [&](const auto& reduce) {
    Counts next = counts;
    for (double& count : next) count = reduce(count);
    smaller.insert(std::move(next));
  };
  for (std::size_t i = 0; i < counts.size(); ++i) {
    for (const double step : decrements_of(counts[i])) {
      Counts next = counts;
      next[i] -= step;
      smaller.insert(std::move(next));
      add([&](double count) { return count >= step ? count - step : count; });
    }
  }
  for (const double divisor : {2, 4, 16}) add([&](double count) { return std::ceil(count / divisor); });
  return smaller;
}

std::vector<Case> neighbours_of(const Suite& suite, const Test& test, const Case& concrete, const Budget& budget) {
  std::vector<Case> neighbours;
  const auto offer = [&](const Counts& inputs, const Counts& follow_up) {
    budget.check();
    auto found = meet_precondition(suite, test, {inputs}, {follow_up.begin(), follow_up.end()}, Prefer::Smallest);
    if (found && size_of(*found) < size_of(concrete)) neighbours.push_back(std::move(*found));
  };
  for (const Counts& inputs : smaller_counts(concrete.inputs)) {
    offer(inputs, {});
    if (!test.has_follow_up) continue;
    Counts shifted = concrete.follow_up;
    for (std::size_t i = 0; i < inputs.size(); ++i) {
      shifted[i] = std::max(shifted[i] - (concrete.inputs[i] - inputs[i]), 0.0);
    }
    offer(inputs, shifted);
    offer(inputs, concrete.follow_up);
  }
  for (const Counts& follow_up : smaller_counts(concrete.follow_up)) offer(concrete.inputs, follow_up);
  std::ranges::stable_sort(neighbours, {}, size_of);
  return neighbours;
}

}  // namespace

double size_of(const Case& concrete) {
  return std::accumulate(concrete.inputs.begin(), concrete.inputs.end(), 0.0) +
         std::accumulate(concrete.follow_up.begin(), concrete.follow_up.end(), 0.0);
}

FailedCase shrink(const Runner& runner, const Test& test, FailedCase failed) {
  // Limits on effort, and not on time, keep the result the same everywhere.
  constexpr std::size_t most_tries = 400;
  constexpr std::uint64_t most_effort = 500'000'000;
  std::set<std::pair<Counts, Counts>> tried;
  std::uint64_t firings = 0;
  for (bool shrunk = true; shrunk;) {
    shrunk = false;
    for (Case& next : neighbours_of(runner.suite(), test, failed.concrete, runner.budget())) {
      if (tried.size() >= most_tries || firings >= most_effort) return failed;
      if (!tried.emplace(next.inputs, next.follow_up).second) continue;
      const Assignment assignment{&test, &next};
      Outcome outcome;
      try {
        outcome = std::move(runner.run({&assignment, 1}, firings)[0]);
      } catch (const Runaway&) {
        return failed;
      } catch (const InputError&) {
        // A law that breaks down at counts that the user did not ask for must not hide the failure in hand.
        continue;
      }
      if (!is_failure(verdict_of(runner.suite(), test, outcome))) continue;
      failed = {std::move(next), std::move(outcome)};
      shrunk = true;
      break;
    }
  }
  return failed;
}

}  // namespace microtome::crn
