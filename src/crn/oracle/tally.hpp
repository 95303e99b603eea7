#pragma once

#include <vector>

#include "crn/oracle/oracle.hpp"
#include "crn/sim/simulator.hpp"

namespace microtome::crn {

/// A formula to judge on runs, with atoms that read the state alone.
struct Question {
  const logic::Formula* formula = nullptr;
  std::vector<Expression> atoms;
  /// Whether to record when the formula, which is F p, came true.
  bool timed = false;
  /// It is asked of this many trials, from the first on.
  std::uint64_t trials = 1;

  /// The values of the atoms in `wanted`.
  Letter letter(State state, Letter wanted = ~Letter{0}) const;
};

/// The answers to one question, over the runs of one trial, at one time.
struct Answers {
  std::uint64_t holding = 0;
  /// The lowest number of a run on which it does not hold.
  std::uint64_t first_failure = UINT64_MAX;
  std::uint64_t unsettled = 0;
  /// For a timed question. A run on which it has not come true counts with the time that has passed.
  double time_sum = 0;
  double time_squares = 0;
};

struct Tally {
  /// By question, and then by trial and time.
  std::vector<std::vector<Answers>> answers;
  std::uint64_t firings = 0;
};

/// Asks all the questions of the same runs, on all cores. A trial is batch.runs runs, and trials follow each other
/// in the numbering of runs. The result does not depend on the number of cores.
Tally tally_runs(const Kinetics& kinetics, const Batch& batch, std::span<const Question> questions,
                 const Budget& budget);

}  // namespace microtome::crn
