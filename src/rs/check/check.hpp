// Decides a property of a reaction system over all its runs.
#pragma once

#include <memory>

#include "rs/check/vacuity.hpp"
#include "rs/explain/explanation.hpp"
#include "rs/sim/trace.hpp"

namespace microtome::rs {

/// An uncertain part of the whole model, and whether it is there.
struct Assumption {
  UncertainPart part;
  bool is_there = false;
};

/// A witness as a run of the whole model.
struct WitnessRun {
  Witness witness;
  /// The model with its uncertain parts settled, if it has any.
  std::shared_ptr<const Model> completion;
  /// What the run needs of the uncertain parts. In `completion` the others are as the engine left them.
  std::vector<Assumption> needs;
  Trace trace;
  /// What `why` speaks of: the trace, and after a loop the first step of the next round.
  Trace explained_trace;
  /// False for a loop after which only the entities that the property depends on are as they were.
  bool closes = true;
  /// Why the facts that decide the property hold. There is none if no entity decides it.
  std::optional<Explanation> why;
};

struct CheckResult : engine::PropertyResult {
  Property property;

  std::string proof;
  std::optional<WitnessRun> run;
  std::vector<Caveat> caveats;

  /// How many uncertain parts the model has, and those on which completions disagree.
  std::size_t uncertain = 0;
  std::vector<UncertainPart> depends_on;
  bool has_all_parts = true;
  /// The bound within which they disagree, if there is one.
  std::optional<Step> within;

  /// Whether the uncertain parts are free inputs, and values of them that are enough for the property to fail.
  bool frees_inputs = false;
  std::vector<Assumption> fails_with;

  bool wants_more_effort = false;
  Established established;
  /// The verdict that a witness would give, if one can.
  std::optional<Verdict> witness_verdict;

  /// The size of what was checked.
  std::size_t entities = 0;
  std::size_t reactions = 0;
};

/// A limit gives the verdict Unknown, not an exception.
CheckResult check(const Model& model, const Property& property, const CheckOptions& options, const Budget& budget);

/// Decides the easy properties first, so that a hard one does not use up their time. They are checked side by
/// side.
std::vector<CheckResult> check_all(const Model& model, std::span<const Property> properties,
                                   const CheckOptions& options, const Budget& budget);

}  // namespace microtome::rs
