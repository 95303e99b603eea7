// Holds drafts to the observations and the properties, with the same engines as `test` and `check`.
#pragma once

#include "boolean/data/judge.hpp"
#include "boolean/repair/lane_runs.hpp"

namespace microtome::boolean {

/// What a repair has to achieve. The goals are numbered with the rows first.
struct Goals {
  std::vector<Case> cases;
  Standard standard;
  std::vector<rs::Property> properties;
  /// The inputs that are set for the properties. The rows have their own.
  Facts inputs;

  std::size_t size() const { return cases.size() + properties.size(); }
};

/// Whether the goals mean for the edited model what they do for the original. They would not if a node of a
/// network became an input, or if an entity that a table has a column for became an input or stopped being one.
bool keeps_inputs(const rs::Model& original, const rs::Model& edited, const Goals& goals);

struct Failure {
  Suspects suspects;
  /// A run on which the draft fails, if lanes can follow one.
  std::optional<Probe> probe;
};

/// A reason to distrust a repair.
struct Doubt {
  std::size_t property = 0;
  /// Either the checker's caveat, or an entity of the property that nothing can make any more.
  std::optional<rs::Caveat> caveat;
  std::optional<Node> unmakeable;
};

class Examiner {
 public:
  /// The arguments must outlive this.
  Examiner(const Draft& original, const Goals& goals, const Budget& budget);

  /// The functions below speak of this draft, which must outlive their use.
  void consider(const Draft& draft);
  bool meets(std::size_t goal);
  /// Up to `most` goals. Those that drafts have lately failed are tried first.
  std::vector<std::size_t> unmet_goals(std::size_t most);
  /// For a goal that is not met.
  Failure failure_of(std::size_t goal);
  /// A run that the goal speaks of, whether it is met or not.
  std::optional<Probe> standing_probe(std::size_t goal);
  /// For a draft that meets all goals: what makes its properties hold vacuously, unless the original had that too.
  std::vector<Doubt> doubts();

  /// An estimate of the work so far, in the units of LaneRuns.
  std::uint64_t work() const { return work_; }

 private:
  /// The draft as the goal has it, with reactions.
  rs::Model model_for(std::size_t goal) const;
  bool is_about_attractors(std::size_t goal) const;
  Suspects upstream_of(std::vector<Node> nodes, const Facts& held) const;
  Probe probe_to_attractor(const Case& row, Space start) const;
  Failure failure_of_attractors(const Case& row);
  Failure failure_of_runs(std::size_t goal);
  std::optional<Probe> probe_along(std::size_t goal, rs::Model& model, rs::Witness run) const;

  const Draft& original_;
  const Draft* draft_;
  const Goals& goals_;
  const Budget& budget_;
  Judge judge_;
  std::vector<std::size_t> order_;
  /// By property, once they are needed.
  std::optional<std::vector<std::vector<rs::Caveat>>> original_caveats_;
  std::uint64_t work_ = 0;
};

}  // namespace microtome::boolean
