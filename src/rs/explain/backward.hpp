// Backward slices and explanations. Each is checked on the textbook semantics before it is returned.
#pragma once

#include "rs/explain/explanation.hpp"

namespace microtome::rs {

/// Algorithms 1 to 4 of Brodo, Bruni and Falaschi (2024): every reaction that fired and made something kept,
/// with its reactants. The paper has no absent marks; these get blockers, as in explain.
/// Each mark holds on the trace.
Explanation slice_back(const Model& model, const Trace& trace, std::vector<Mark> marks, const Budget& budget);

/// A complete explanation: every run whose first result and contexts agree with its causes has the marks,
/// whatever else is there at first, and whichever other open entities are supplied at any step.
Explanation explain(const Model& model, const Trace& trace, std::vector<Mark> marks, const Budget& budget);

/// As explain, for marks on a run that repeats the steps from `start` to `end` for ever. It also explains why each
/// round leaves in place all that the next one needs.
Explanation explain_loop(const Model& model, const Trace& trace, std::vector<Mark> marks, Step start, Step end,
                         const Budget& budget);

/// Whether it is the absence of an entity that no reaction makes, which is about the step's context too.
bool needs_context(const Model& model, const Fact& fact);
/// The fact as a mark on a step's result or, failing that, a presence as a mark on its context.
std::optional<Mark> mark_on(const Model& model, const Trace& trace, Step step, const Fact& fact);

/// What each result from step `first` to `last` says of each entity.
std::vector<Mark> all_facts(const Model& model, const Trace& trace, Step first, Step last, const Budget& budget);

/// A cursor over a trace that gives each step with a reason for every entity, present or absent. Its arguments
/// must outlive it.
class ReasonedSteps {
 public:
  ReasonedSteps(const Model& model, const Trace& trace) : model_(model), trace_(trace) {}

  void for_each(Step first, Step last, const Budget& budget,
                const std::function<void(const StepRecord&, std::span<const ReasonId>)>& visit);
  /// Holds the reasons that for_each refers to.
  const Explanation& explanation() const { return explanation_; }

 private:
  const Model& model_;
  const Trace& trace_;
  Explanation explanation_;
};

}  // namespace microtome::rs
