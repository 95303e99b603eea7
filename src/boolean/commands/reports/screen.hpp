#pragma once

#include "boolean/control/synergy.hpp"
#include "output/report.hpp"

namespace microtome::boolean {

struct ScreenReport final : Report {
  rs::Model model;
  Design design;
  bool has_open_inputs = false;
  std::vector<ScreenRow> rows;
  std::vector<std::size_t> ranked;
  std::size_t untried = 0;
  std::size_t top = SIZE_MAX;

  std::string_view view() const override { return "long-run-screen"; }
  void write_text(Terminal& out) const override;
  void write_json(JsonWriter& json) const override;
  void write_csv(const Destination& to) const override;

 private:
  std::string question() const;
  std::string summary() const;
  std::string phenotypes_text(const Outcome& outcome) const;
};

}  // namespace microtome::boolean
