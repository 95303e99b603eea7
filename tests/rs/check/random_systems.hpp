#pragma once

#include "rs/model/model.hpp"
#include "support/random.hpp"

namespace microtome::testing {

struct SystemShape {
  std::size_t entities = 4;
  std::size_t reactions = 6;
  bool timed = false;
  /// Whether some amounts have a level above 1.
  bool levels = false;
};

/// A small model whose environment uses every kind of process, and has finitely many states.
rs::Model random_system(Random& random, const SystemShape& shape = {});

/// An assertion on the result alone, or on any part of a step.
logic::Formula random_assertion(rs::Model& model, Random& random, bool on_state, int depth = 2);

/// A formula of the logic. CTL has restrictions, and knowledge if the model has agents.
logic::Formula random_property(rs::Model& model, Random& random, logic::Logic logic);

}  // namespace microtome::testing
