#pragma once

#include "output/report.hpp"
#include "rs/long_run/conserved.hpp"

namespace microtome::rs {

enum class ConservationPart : std::uint8_t { Sets, DependencyGraph, BehaviourGraph };

struct ConservationReport final : Report {
  Model model;
  Conservation found;
  ConservationPart part = ConservationPart::Sets;

  std::string_view view() const override { return "conserved"; }
  void write_text(Terminal& out) const override;
  void write_json(JsonWriter& json) const override;
  void write_dot(const Destination& to) const override;
  /// The text is in brsim's form.
  bool is_document(Form form) const override { return form == Form::Text; }
};

}  // namespace microtome::rs
