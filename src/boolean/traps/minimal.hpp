#pragma once

#include "boolean/model/subnetwork.hpp"

namespace microtome::boolean {

/// The trap spaces that hold no smaller one, each as its facts in the order of the nodes.
std::vector<Facts> minimal_trap_spaces(Reducer& reducer, const Subnetwork& rules, const Budget& budget);

/// The same with the SAT solver alone. It stops after `most`.
std::vector<Facts> minimal_trap_spaces_by_sat(const Functions& functions, const Subnetwork& rules,
                                              const Budget& budget, std::size_t most = SIZE_MAX);

}  // namespace microtome::boolean
