#pragma once

#include <vector>

#include "crn/suite/mutation.hpp"
#include "crn/suite/study.hpp"
#include "crn/suite/verdict.hpp"

namespace microtome::crn {

/// A mutant is Aborted if no test killed it and some of its runs could not be finished.
enum class Fate { Killed, Aborted, Survived, Equivalent };
std::string_view name_of(Fate fate);

struct KillMatrix {
  struct Cell {
    Score score;
    /// A test that the original passes kills by any failure. One that the original fails too must have a case
    /// that the mutant fails clearly more often.
    bool kills = false;
  };
  struct Row {
    Mutant mutant;
    Fate fate = Fate::Survived;
    /// Over the tests that kill it.
    TestVerdict verdict = TestVerdict::Pass;
    /// By test.
    std::vector<Cell> cells;
  };
  /// By test.
  std::vector<Score> original;
  std::vector<Row> rows;

  std::size_t count(Fate fate) const;
  /// The mutation score is the share of these: the killed and aborted, among all that are not plainly equivalent.
  std::size_t caught() const { return count(Fate::Killed) + count(Fate::Aborted); }
  std::size_t scored() const { return rows.size() - count(Fate::Equivalent); }
};

/// `results` are the original's and then each mutant's.
KillMatrix kill_matrix(const Suite& suite, std::span<const Mutant> mutants, std::span<const Results> results);

}  // namespace microtome::crn
