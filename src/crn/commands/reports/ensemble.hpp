#pragma once

#include "crn/sim/ensemble.hpp"
#include "output/report.hpp"

namespace microtome::crn {

/// Counts against time. The ensemble must outlive the report.
Report ensemble_report(const Ensemble& ensemble);

/// The members "time", "mean" and "sd".
void write_trajectories(JsonWriter& json, const Ensemble& ensemble);

/// A count in full, and any other number to `digits` significant digits.
std::string amount_text(double amount, int digits = 5);

}  // namespace microtome::crn
