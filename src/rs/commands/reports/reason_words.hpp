#pragma once

#include <map>
#include <string>

#include "rs/explain/decider.hpp"

namespace microtome::report {

/// Puts the reasons of an explanation into the modeller's terms. Its arguments must outlive it.
class ReasonWords {
 public:
  ReasonWords(const rs::Model& model, const slice::Explanation& explanation)
      : model_(model), explanation_(explanation), deciders_(model) {}

  /// "makes c" or "makes no c", for reasons that differ only in their product.
  std::string outcome(std::span<const slice::ReasonId> reasons) const;
  /// The conditions that `grounds` names. A slice keeps all reactants, and names only what decided the outcome.
  std::vector<slice::Fact> named_conditions(slice::ReasonId id);
  /// " from a and b, without d": the conditions that mattered.
  const std::string& grounds(slice::ReasonId id);
  /// The reaction and its line, or the node's rule.
  std::string citation(slice::ReasonId id) const;
  /// The line of the file, or the reaction as .rxs would have it. Empty if several reactions were blocked.
  std::string source_text(slice::ReasonId id) const;
  /// The reaction that fired, or those that were blocked.
  std::vector<rs::ReactionId> reactions(slice::ReasonId id) const;

 private:
  const rs::Model& model_;
  const slice::Explanation& explanation_;
  slice::Deciders deciders_;
  std::map<slice::ReasonId, std::string> grounds_;
};

}  // namespace microtome::report
