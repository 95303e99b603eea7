#include "crn/suite/kill_matrix.hpp"

#include <algorithm>
#include <array>
#include <cmath>

namespace microtome::crn {
namespace {

/// The bar is high because every case of the test gets a chance to clear it.
bool fails_clearly_more(std::uint64_t mutant, std::uint64_t original, std::uint64_t attempts) {
  constexpr double standard_errors = 4;
  if (mutant <= original) return false;
  const auto both = static_cast<double>(mutant + original);
  const double error = std::sqrt(both * (1 - both / (2 * static_cast<double>(attempts))));
  return mutant - original == attempts || static_cast<double>(mutant - original) > standard_errors * error;
}

}  // namespace

std::string_view name_of(Fate fate) {
  constexpr std::array names{"killed", "aborted", "survived", "equivalent"};
  return names[static_cast<std::size_t>(fate)];
}

std::size_t KillMatrix::count(Fate fate) const {
  return std::ranges::count(rows, fate, &Row::fate);
}

KillMatrix kill_matrix(const Suite& suite, std::span<const Mutant> mutants, std::span<const Results> results) {
  KillMatrix matrix;
  for (std::size_t t = 0; t < suite.tests.size(); ++t) {
    matrix.original.push_back(score_of(suite, suite.tests[t], results[0].outcomes[t]));
  }
  for (std::size_t m = 0; m < mutants.size(); ++m) {
    KillMatrix::Row& row = matrix.rows.emplace_back(KillMatrix::Row{mutants[m]});
    bool aborted = false;
    for (std::size_t t = 0; t < suite.tests.size(); ++t) {
      const Test& test = suite.tests[t];
      const std::vector<Outcome>& outcomes = results[m + 1].outcomes[t];
      KillMatrix::Cell cell{score_of(suite, test, outcomes)};
      for (std::size_t c = 0; c < outcomes.size() && !cell.kills; ++c) {
        cell.kills = is_failure(verdict_of(suite, test, outcomes[c])) &&
                     (matrix.original[t].verdict == TestVerdict::Pass ||
                      fails_clearly_more(outcomes[c].failures.back(), results[0].outcomes[t][c].failures.back(),
                                         suite.attempts(test)));
      }
      if (cell.kills) row.verdict = combined(row.verdict, cell.score.verdict);
      aborted = aborted || cell.score.aborted > 0;
      row.cells.push_back(cell);
    }
    row.fate = is_failure(row.verdict)                            ? Fate::Killed
               : is_plainly_equivalent(suite.network, mutants[m]) ? Fate::Equivalent
               : aborted                                          ? Fate::Aborted
                                                                  : Fate::Survived;
  }
  return matrix;
}

}  // namespace microtome::crn
