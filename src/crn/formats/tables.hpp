#pragma once

#include <optional>
#include <string>
#include <vector>

#include "crn/suite/mutation.hpp"
#include "crn/suite/plan.hpp"

namespace microtome::crn {

/// Keeps the rows of a table whose `column` holds `value`.
struct RowFilter {
  std::string column;
  std::string value;
};

/// Reads a CSV table with a column for each input. It may also have columns for follow-ups (X1' or X1_follow),
/// `test` (a test's name or number) and `frame`.
std::vector<Candidate> read_case_table(const Source& source, const Suite& suite,
                                       const std::optional<RowFilter>& filter, Warnings& warnings);

/// Reads a CSV table with the columns `name`, `operation` (add, remove or change), `reaction` and `new`.
std::vector<Mutant> read_mutant_table(const Source& source, const Network& network);

}  // namespace microtome::crn
