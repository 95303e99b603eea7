#pragma once

#include "boolean/commands/reports/levels.hpp"
#include "boolean/control/experiments.hpp"
#include "boolean/formats/conditions.hpp"
#include "output/report.hpp"

namespace microtome::boolean {

struct PhenotypesReport final : Report {
  rs::Model model;
  std::vector<Readout> readouts;
  /// These two are by row.
  std::vector<Condition> conditions;
  std::vector<Outcome> outcomes;
  /// How many runs were sampled for each row, if any were.
  std::optional<std::uint64_t> runs;
  /// Whether each condition was also tried with mutants, so that its name no longer tells a row.
  bool has_mutants = false;
  std::size_t untried = 0;
  std::size_t top = SIZE_MAX;

  std::string_view view() const override { return "phenotypes"; }
  void write_text(Terminal& out) const override;
  void write_json(JsonWriter& json) const override;
  void write_csv(const Destination& to) const override;

 private:
  std::string label_of(const Condition& condition) const { return condition_text(model, condition, has_mutants); }
  /// The runs that ended where several phenotypes were still within reach.
  std::uint64_t undecided_runs(const Outcome& outcome) const;
};

}  // namespace microtome::boolean
