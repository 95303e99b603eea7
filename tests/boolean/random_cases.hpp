// Random tables for small networks, and their verdicts by enumeration.
#pragma once

#include "boolean/enumeration.hpp"
#include "boolean/model/cases.hpp"
#include "support/random.hpp"

namespace microtome::testing {

/// A row that holds up to two nodes, and observes up to two others as off, on or changing.
inline boolean::Case random_case(const rs::Model& model, Random& random) {
  boolean::Case row;
  std::vector<boolean::Node> nodes;
  for (boolean::Node node = 0; node < model.entity_count(); ++node)
    nodes.insert(nodes.begin() + static_cast<std::ptrdiff_t>(random.below(nodes.size() + 1)), node);
  for (std::uint64_t count = random.below(3); count > 0; --count, nodes.pop_back())
    row.condition.changes.push_back(
        {random.chance(0.5) ? rs::Change::Kind::Force : rs::Change::Kind::KnockOut, nodes.back()});
  for (std::uint64_t count = 1 + random.below(2); count > 0; --count, nodes.pop_back())
    row.observed.push_back({{model.entities[nodes.back()], {nodes.back()}},
                            random.chance(0.15) ? boolean::Readout::changing : static_cast<int>(random.below(2))});
  return row;
}

/// The model has its reactions.
inline bool passes_by_enumeration(const rs::Model& model, const boolean::Case& row, rs::Update update, bool some) {
  Enumeration states(model);
  for (const boolean::Fact fact : boolean::held_in(model, row.condition)) states.hold(fact);
  const auto agrees = [&](const boolean::Space& space) {
    return std::ranges::all_of(row.observed, [&](const boolean::Observation& one) {
      const boolean::Value value = space[one.readout.nodes[0]];
      return one.level == boolean::Readout::changing ? value == boolean::Value::Free
                                                     : value == boolean::value_of(one.level == 1);
    });
  };
  const Enumeration::Spaces spaces = states.spans(states.attractors(update));
  return some ? std::ranges::any_of(spaces, agrees) : std::ranges::all_of(spaces, agrees);
}

inline constexpr std::array every_update{rs::Update::Synchronous, rs::Update::Asynchronous,
                                         rs::Update::MostPermissive};

}  // namespace microtome::testing
