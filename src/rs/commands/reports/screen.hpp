#pragma once

#include "output/report.hpp"
#include "rs/perturb/screen.hpp"

namespace microtome::rs {

struct ScreenReport final : Report {
  Model model;
  /// It has only the rows that were finished. A limit may have left `untried` more.
  Screen screen;
  std::size_t untried = 0;
  /// One for each row.
  std::vector<Tally> tallies;
  ScreenFindings findings;
  /// The target or monitor, as the user wrote it.
  std::string goal;
  /// The most rows in the text.
  std::size_t top = 0;

  std::string_view view() const override { return "screen"; }
  void write_text(Terminal& out) const override;
  void write_json(JsonWriter& json) const override;
  void write_csv(const Destination& to) const override;
};

/// That the random start states count too, and how many of them meet the goal. Empty for a screen without them.
std::string random_start_note(const ScreenReport& result);

}  // namespace microtome::rs
