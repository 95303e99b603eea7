#pragma once

#include "cspoz/slice/class_slicer.hpp"

namespace microtome::cspoz {

struct ClassVerdict {
  /// A run of the whole class, which has been replayed on it.
  std::optional<Run> counterexample;
  /// Why there is no answer. Empty if there is one.
  std::string obstacle;
  /// Of the product with the property's automaton.
  std::uint64_t states = 0;
  std::vector<std::string> removed_events;
  std::vector<std::string> removed_variables;
};

/// Decides a property on its slice, or without a slicer on the whole class.
ClassVerdict check_class(const Class& spec, const Property& property, const ClassSlicer* slicer,
                         const Budget& budget);

}  // namespace microtome::cspoz
