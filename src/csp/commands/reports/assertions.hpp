#pragma once

#include "csp/check/checker.hpp"
#include "csp/commands/reports/witness.hpp"
#include "output/check_report.hpp"

namespace microtome::csp {

struct AssertionsReport final : CheckReport {
  AssertionsReport()
      : CheckReport({.view = "assertions", .noun = "assertion", .plural = "assertions", .verdict_first = true}) {}

  std::vector<AssertionResult> results;
  WitnessDetail detail;

  std::vector<const engine::PropertyResult*> verdicts() const override { return verdicts_in(results); }
  std::vector<std::string> notes(std::size_t index) const override;
  void write_evidence(Terminal& out, std::size_t index) const override;
  void write_evidence(JsonWriter& json, std::size_t index, bool for_page) const override;
};

}  // namespace microtome::csp
