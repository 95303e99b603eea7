// Attractors found with the engines that look at states: saturation for asynchronous update, and the circuit
// engine for synchronous update. In both, every regulator must have a rule.
#pragma once

#include "boolean/attractors/attractor.hpp"
#include "boolean/model/subnetwork.hpp"

namespace microtome::boolean {

/// The asynchronous attractors that the states of `start` can reach, with their sizes: at most `most` fixed
/// points, and then as many others. Throws engine::OutOfEffort after `allowance` units of work.
std::vector<Attractor> saturated_attractors(const Functions& functions, const Subnetwork& rules,
                                            const Space& start, const Budget& budget, std::size_t most = SIZE_MAX,
                                            std::uint64_t allowance = UINT64_MAX);

/// The same for a state that is known to lie in an attractor.
Attractor attractor_around(const Functions& functions, const Subnetwork& rules, const Space& state,
                           const Budget& budget, std::uint64_t allowance = UINT64_MAX);

std::vector<Attractor> synchronous_attractors(const Functions& functions, const Subnetwork& rules,
                                              std::size_t nodes, const Budget& budget);

}  // namespace microtome::boolean
