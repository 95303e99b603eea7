#pragma once

#include "engine/mdd/component_network.hpp"
#include "support/budget.hpp"

namespace microtome::mdd {

// An order lists the components from the top level down.

/// An order in which each event spans few levels, and those low down.
std::vector<ComponentId> order_by_spans(std::size_t components, const std::vector<Event>& events,
                                        const Budget& budget);

/// That order, unless a few quick trials on a small network favour another.
std::vector<ComponentId> level_order(ComponentNetwork& network, const Budget& budget);

/// Improves on level_order by saturating `model` under many orders, at a total cost of about `allowance`.
/// It pays when `model` is a small copy of a large network, such as the same reactions with fewer molecules.
std::vector<ComponentId> level_order_by_trial(ComponentNetwork& model, std::uint64_t allowance,
                                              const Budget& budget);

}  // namespace microtome::mdd
