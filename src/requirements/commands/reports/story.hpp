// Runs, told in English.
#pragma once

#include "output/check_report.hpp"
#include "requirements/check/check.hpp"

namespace microtome::requirements {

/// The result of `run` and of `why`.
struct StoryReport final : Report {
  Model model;
  Run run;
  std::string headline;
  /// For `why`. Without any, every step is told.
  std::vector<Cause> causes;

  std::string_view view() const override { return "story"; }
  void write_text(Terminal& out) const override;
  void write_json(JsonWriter& json) const override;
  void write_csv(const Destination& to) const override;
};

struct VerdictsReport final : CheckReport {
  VerdictsReport() : CheckReport({.view = "async-runs", .verdict_first = true}) {}

  Model model;
  std::vector<CheckResult> results;
  bool unabridged = false;

  std::vector<const engine::PropertyResult*> verdicts() const override { return verdicts_in(results); }
  void write_evidence(Terminal& out, std::size_t index) const override;
  void write_evidence(JsonWriter& json, std::size_t index, bool for_page) const override;
};

}  // namespace microtome::requirements
