#pragma once

#include "output/report.hpp"
#include "rs/explain/leads.hpp"
#include "rs/perturb/compare.hpp"

namespace microtome::rs {

/// One of the two things compared.
struct ComparedModel {
  std::string title;
  Model model;
  /// The rest is for a comparison of two runs.
  Trace trace;
  /// Of the entities that differ first.
  std::optional<Explanation> why;
  std::optional<Leads> leads;
};

struct DivergenceReport final : Report {
  std::array<ComparedModel, 2> sides;
  std::vector<Divergence> found;
  /// The knocked-out and forced entities that differ, which by itself is no effect.
  std::vector<std::string> treated;

  std::string_view view() const override { return "divergence"; }
  void write_text(Terminal& out) const override;
  void write_json(JsonWriter& json) const override;
  void write_page_json(JsonWriter& json) const override;
};

struct BisimilarityReport final : Report {
  std::array<ComparedModel, 2> sides;
  Bisimilarity outcome;
  /// What can be seen of a step.
  std::string observed;

  std::string_view view() const override { return "bisimilarity"; }
  void write_text(Terminal& out) const override;
  void write_json(JsonWriter& json) const override;
};

}  // namespace microtome::rs
