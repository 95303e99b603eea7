// The backward walk over a run that slices and explanations share.
#pragma once

#include "rs/explain/decider.hpp"

namespace microtome::rs {

/// The facts about later results that the steps still to be visited may have to account for.
class Demands {
 public:
  struct Demand {
    Step step = 0;
    Fact fact;
  };

  explicit Demands(const Model& model);

  const BitSet& entities() const { return entities_; }
  /// Steps must not rise from one call to the next.
  void add(Step step, const Fact& fact);
  /// Those about `entity` in the results that `step` reaches with `timing`.
  std::span<const Demand> reached(EntityId entity, Step step, Timing timing) const;
  /// Drops those of them that `effect` implies.
  void meet(const Fact& effect, Step step, Timing timing);
  /// Drops those that no step before `step` reaches.
  void pass(Step step);

 private:
  BitSet entities_;
  /// For each entity, how many steps ahead a producer can reach.
  std::vector<Step> reach_;
  std::vector<std::vector<Demand>> demands_;
};

/// Adds the reasons that one step gives for the demands.
using Chooser = std::function<void(Step step, const Pool& available, const Pool& context, Demands& demands,
                                   std::vector<ReasonId>& chosen)>;

/// Fills in the layers of an explanation that has its kind and marks, from the last step to the first.
/// Each fact is visited once, so the time is linear in the run.
void sweep_back(const Model& model, const Trace& trace, Explanation& explanation, const Chooser& choose,
                const Budget& budget);

}  // namespace microtome::rs
