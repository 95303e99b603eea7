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
  /// The setting, the warnings and any limit, as lines, for a form that has no place of its own for them.
  std::vector<std::string> notes = {};
};

}  // namespace microtome
