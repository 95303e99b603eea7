#pragma once

#include <ostream>

#include "support/budget.hpp"

namespace microtome {

/// Where a renderer writes, and for whom.
struct Destination {
  std::ostream& stream;
  /// What a cursor over a long trace or list polls.
  const Budget& budget = Budget::unlimited();
  Spelling spelling = flag_of;
  bool colour = false;
};

}  // namespace microtome
