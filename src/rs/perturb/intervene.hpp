#pragma once

#include "rs/explain/fact.hpp"
#include "rs/perturb/trials.hpp"

namespace microtome::rs {

struct InterventionQuery {
  /// An assertion on the result.
  logic::Formula goal;
  /// Whether the goal is never to hold, or is to hold at some step.
  bool prevents = true;
  /// On every run of the environment, however long, or on the one that `steps` and `seed` give.
  bool on_all_runs = false;
  Step steps = 0;
  std::uint64_t seed = 1;
  Changes candidates;
  std::size_t most_changes = 3;
  /// Whether to go on to larger sets once some have been found.
  bool all_sizes = false;
  /// Whether the candidates leave out the entities of the goal.
  bool spares_goal = false;
};

struct Intervention {
  Changes changes;
  /// How it works, on a run that goes wrong without it.
  std::vector<Mark> chain;
  /// On all runs: how that was proved.
  std::string proof;
};

struct Interventions {
  /// Whether the model does what is wanted as it is.
  bool needless = false;
  /// None holds another. Each was confirmed by a second engine.
  std::vector<Intervention> found;
  /// Every set of up to this many changes was tried.
  std::size_t tried_up_to = 0;
  /// The limit that ended the search, if one did.
  std::string limit;
};

Interventions intervene(const Model& model, const InterventionQuery& query, const Budget& budget);

}  // namespace microtome::rs
