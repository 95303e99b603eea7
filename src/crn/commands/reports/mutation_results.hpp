#pragma once

#include "crn/suite/kill_matrix.hpp"
#include "output/report.hpp"

namespace microtome::crn {

struct MutationReport final : Report {
  Suite suite;
  Plan plan;
  /// The original's, and then each mutant's.
  std::vector<Results> results;
  KillMatrix matrix;
  /// How many further mutants a limit left unfinished.
  std::size_t untried = 0;
  std::uint64_t firing_limit = 0;

  std::string_view view() const override { return "mutants"; }
  void write_text(Terminal& out) const override;
  void write_json(JsonWriter& json) const override;
  void write_csv(const Destination& to) const override;
  void write_junit(const Destination& to) const override;
};

}  // namespace microtome::crn
