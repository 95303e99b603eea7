#pragma once

#include "cspoz/slice/dependence.hpp"

namespace microtome::slice {

/// The parts of a class that some properties depend on. The occurrences of a channel stay or go together.
struct Selection {
  /// By channel: why it is needed, or nothing.
  std::vector<std::string> reasons;
  /// By channel and effect.
  std::vector<std::vector<bool>> effects;
  std::vector<bool> variables;

  bool needs(oz::ChannelId channel) const { return !reasons[channel].empty(); }
  /// Whether an effect that stays mentions the parameter.
  bool uses(const oz::Class& spec, oz::ChannelId channel, std::size_t parameter) const;
};

/// Follows the dependences backwards from the events and variables that the properties mention.
Selection select(const oz::Class& spec, const oz::Blocking& blocking, const DependenceGraph& graph,
                 std::span<const oz::Property> properties, const Budget& budget);

/// Whether a property is sure to have the same value when steps are added that perform none of its events and
/// change none of its variables. Having no "next" is not enough: G (a | b) sees every other event.
bool ignores_other_events(const oz::Property& property);

}  // namespace microtome::slice
