#pragma once

#include <optional>
#include <string>
#include <vector>

#include "crn/model/network.hpp"

namespace microtome::crn {

inline constexpr std::size_t most_mutants = 100'000;

/// One change to one reaction: with no `reaction` an addition, and with no `replacement` a removal.
struct Mutant {
  std::string name;
  std::optional<std::size_t> reaction;
  std::optional<Reaction> replacement;
};

/// `reaction` with other reactants and products. It keeps its constant. A law that is a plain product follows the
/// new reactants by mass action; any other stays, and is switched off when they run out.
Reaction rewritten(const Network& network, Reaction reaction, Complex reactants, Complex products);

Network mutated(Network network, const Mutant& mutant);

/// Whether the mutant is seen at once to have the same paths, as when it adds Y -> Y.
bool is_plainly_equivalent(const Network& network, const Mutant& mutant);

/// Up to `count` different mutants by the operators of ChemTest (Gerten et al. 2020, section 4.2): add a reaction
/// with up to three reactants and three products; remove one; or add, remove or replace one reactant or product.
std::vector<Mutant> random_mutants(const Network& network, std::size_t count, std::uint64_t seed);

/// As in "change 2: X2 + Y -> 0 becomes Y -> 0".
std::string mutant_text(const Network& network, const Mutant& mutant);

}  // namespace microtome::crn
