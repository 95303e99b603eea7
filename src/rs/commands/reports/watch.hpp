#pragma once

#include "rs/commands/reports/explanation.hpp"
#include "rs/explain/watch.hpp"

namespace microtome::rs {

/// Says that nothing violated a monitor, and whether that is proved or only true of the first `bound` steps.
struct UnviolatedReport final : Report {
  Watch watch;
  std::string monitor;
  Step bound = 0;

  std::string_view view() const override { return "unviolated"; }
  void write_text(Terminal& out) const override;
  void write_json(JsonWriter& json) const override;
  void write_csv(const Destination& to) const override { to.stream << explanation_header; }
  bool tells_of_limits() const override { return true; }
};

}  // namespace microtome::rs
