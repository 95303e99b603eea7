// The results of screen and intervene. Each report refers to its arguments, which must outlive it.
#pragma once

#include "output/report.hpp"
#include "rs/perturb/intervene.hpp"
#include "rs/perturb/screen.hpp"

namespace microtome::rs {

struct ScreenResult {
  Screen screen;
  /// One for each row.
  std::vector<Tally> tallies;
  ScreenFindings findings;
};

struct ScreenStyle {
  /// The target or monitor, as the user wrote it.
  std::string goal;
  /// The most rows in the text.
  std::size_t top = 20;
};

Report screen_report(const Model& model, const ScreenResult& result, const ScreenStyle& style);

/// That the random start states count too, and how many of them meet the goal. Empty for a screen without them.
std::string random_start_note(const ScreenResult& result);

Report intervention_report(const Model& model, const InterventionQuery& query, const Interventions& outcome,
                           const std::string& goal);

}  // namespace microtome::rs
