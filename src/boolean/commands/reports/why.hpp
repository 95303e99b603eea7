#pragma once

#include "boolean/control/explanation.hpp"
#include "boolean/model/wiring.hpp"
#include "output/report.hpp"

namespace microtome::boolean {

struct WhyReport final : Report {
  struct Side {
    rs::Model model;
    LongRunExplanation explanation;
  };

  std::string goal;
  Side own;
  std::optional<Side> other;
  std::string other_title;
  bool other_is_wild_type = false;
  /// In a contrast, what the mutant lacks and what it alone has.
  std::vector<Mechanism> lost;
  std::vector<Mechanism> gained;
  /// Whether no update was chosen, so that the counts are of minimal trap spaces.
  bool counts_trap_spaces = false;
  std::size_t top = 1;
  /// One for each of the first few explanations.
  std::vector<Wiring> pictures;

  void draw(const Wiring& whole);

  std::string_view view() const override { return "mechanisms"; }
  void write_text(Terminal& out) const override;
  void write_json(JsonWriter& json) const override;
  void write_csv(const Destination& to) const override;
  void write_page_json(JsonWriter& json) const override;
  void write_dot(const Destination& to) const override;

 private:
  const Side& side_of(bool is_mutant) const { return is_mutant == other_is_wild_type ? own : *other; }
  std::string summary_of(const Side& side) const;
  void write_side(Terminal& out, const Side& side) const;
  void write_side(JsonWriter& json, const Side& side) const;
};

/// Draws the first mechanism, or else the oscillation, or else what blocks the goal. Returns whether there is any.
bool draw_on(Wiring& wiring, const LongRunExplanation& explanation, const std::string& goal);

}  // namespace microtome::boolean
