#pragma once

#include "crn/sim/ensemble.hpp"
#include "output/report.hpp"

namespace microtome::crn {

/// Counts against time.
struct EnsembleReport final : Report {
  Ensemble ensemble;

  std::string_view view() const override { return "ensemble"; }
  void write_text(Terminal& out) const override;
  void write_json(JsonWriter& json) const override;
  void write_csv(const Destination& to) const override;
};

/// The members "time", "mean" and "sd".
void write_trajectories(JsonWriter& json, const Ensemble& ensemble);

/// A count in full, and any other number to `digits` significant digits.
std::string amount_text(double amount, int digits = 5);

}  // namespace microtome::crn
