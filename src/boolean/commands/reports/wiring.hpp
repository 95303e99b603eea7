#pragma once

#include "boolean/model/wiring.hpp"
#include "output/report.hpp"

namespace microtome::boolean {

/// The members "nodes", "edges" and "caption".
void write_wiring_json(JsonWriter& json, const rs::Model& model, const Wiring& wiring);
void write_wiring_dot(const Destination& to, const rs::Model& model, const Wiring& wiring);
void write_graphml(std::ostream& out, const rs::Model& model, const Wiring& wiring);

struct WiringReport final : Report {
  rs::Model model;
  Wiring wiring;

  std::string_view view() const override { return "wiring"; }
  void write_text(Terminal& out) const override;
  void write_json(JsonWriter& json) const override { write_wiring_json(json, model, wiring); }
  void write_csv(const Destination& to) const override;
  void write_dot(const Destination& to) const override { write_wiring_dot(to, model, wiring); }
};

}  // namespace microtome::boolean
