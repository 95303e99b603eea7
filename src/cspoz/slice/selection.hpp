#pragma once

#include "cspoz/slice/dependence.hpp"

namespace microtome::cspoz {

/// The parts of a class that some properties depend on. The occurrences of a channel stay or go together.
struct Selection {
  /// By channel: why it is needed, or nothing.
  std::vector<std::string> reasons;
  /// By channel and effect.
  std::vector<std::vector<bool>> effects;
  std::vector<bool> variables;

  bool needs(ChannelId channel) const { return !reasons[channel].empty(); }
  /// Whether an effect that stays mentions the parameter.
  bool uses(const Class& spec, ChannelId channel, std::size_t parameter) const;
};

/// Follows the dependences backwards from the events and variables that the properties mention.
Selection select(const Class& spec, const Blocking& blocking, const DependenceGraph& graph,
                 std::span<const Property> properties, const Budget& budget);

/// Whether a property is sure to have the same value when steps are added that perform none of its events and
/// change none of its variables. Having no "next" is not enough: G (a | b) sees every other event.
bool ignores_other_events(const Property& property);

}  // namespace microtome::cspoz
