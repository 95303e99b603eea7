// The results of compare. Each report refers to its arguments, which must outlive it.
#pragma once

#include "output/report.hpp"
#include "rs/perturb/compare.hpp"

namespace microtome::rs {

/// One of the two things compared.
struct ComparedRun {
  std::string title;
  const Model& model;
  Trace trace;
  /// Of the entities that differ first.
  std::optional<Explanation> why;
};

/// `treated` names the knocked-out and forced entities that differ, which by itself is no effect.
Report divergence_report(const std::array<ComparedRun, 2>& runs, const std::vector<Divergence>& found,
                         const std::vector<std::string>& treated, const Budget& budget);

/// `observed` says what can be seen of a step.
Report bisimilarity_report(ModelPair models, const std::array<std::string, 2>& titles, const Bisimilarity& outcome,
                           const std::string& observed, const Budget& budget);

}  // namespace microtome::rs
