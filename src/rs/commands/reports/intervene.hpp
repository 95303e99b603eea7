#pragma once

#include "output/report.hpp"
#include "rs/perturb/intervene.hpp"

namespace microtome::rs {

struct InterventionReport final : Report {
  Model model;
  InterventionQuery query;
  /// As the user wrote it.
  std::string goal;
  Interventions outcome;

  std::string_view view() const override { return "intervene"; }
  void write_text(Terminal& out) const override;
  void write_json(JsonWriter& json) const override;
  void write_csv(const Destination& to) const override;
};

}  // namespace microtome::rs
