// The results of `check` on a reaction system.
#pragma once

#include <span>

#include "output/check_report.hpp"
#include "rs/check/check.hpp"
#include "rs/explain/leads.hpp"

namespace microtome::rs {

struct CheckStyle {
  /// "microtome run FILE" and the options that make the same model.
  std::string run_command;
  /// How many steps of each explanation to show.
  Step depth = UINT64_MAX;
  /// Whether to leave out witnesses and explanations.
  bool brief = false;
};

struct PropertiesReport final : CheckReport {
  PropertiesReport() : CheckReport({.view = "check"}) {}

  Model model;
  std::vector<CheckResult> results;
  /// For the explanation of each result.
  std::vector<std::optional<Leads>> leads;
  CheckStyle style;

  std::vector<const engine::PropertyResult*> verdicts() const override { return verdicts_in(results); }
  std::vector<std::string> notes(std::size_t index) const override;
  void write_evidence(Terminal& out, std::size_t index) const override;
  void write_evidence(JsonWriter& json, std::size_t index, bool for_page) const override;
};

/// Why a property that holds may not mean what was intended.
Diagnostic caveat_warning(const Model& model, const Property& property, const Caveat& caveat);

}  // namespace microtome::rs
