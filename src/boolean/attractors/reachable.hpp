#pragma once

#include "boolean/attractors/search.hpp"

namespace microtome::boolean {

/// Fixed points first, and each kind in a fixed order. Throws LimitReached if there are more than `most`.
std::vector<Attractor> all_attractors(AttractorSearch& search, std::span<const Function> rules, std::size_t most);

/// The attractors that can be reached from `start`, once the nodes whose rules are `held` have their values. Under
/// synchronous update the runs start in its states, and otherwise anywhere in its space. With `is_wanted`, the
/// search ends at the first one that is.
std::vector<Attractor> reachable_attractors(AttractorSearch& search, std::span<const Function> rules,
                                            Attractor start, std::span<const Fact> held = {},
                                            const std::function<bool(const Attractor&)>& is_wanted = {});

void sort_attractors(std::vector<Attractor>& attractors);

}  // namespace microtome::boolean
