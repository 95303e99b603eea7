#pragma once

#include "output/report.hpp"
#include "rs/long_run/attractors.hpp"

namespace microtome::rs {

struct AttractorsReport final : Report {
  AttractorCursor attractors;
  /// The text lists at most this many, and counts the rest.
  std::size_t top = 0;

  std::string_view view() const override { return "attractors"; }
  void write_text(Terminal& out) const override;
  void write_json(JsonWriter& json) const override;
  void write_csv(const Destination& to) const override;
};

}  // namespace microtome::rs
