#pragma once

#include <string>

#include "crn/formats/crn_reader.hpp"
#include "crn/formats/suite_reader.hpp"
#include "support/random.hpp"

namespace microtome::testing {

inline crn::Network network_from(const std::string& text) {
  Warnings warnings;
  return crn::read_crn(Source("test.crn", text), warnings);
}

inline crn::Suite suite_from(const std::string& tests, const std::string& network = "X1 -> Y; X2 + Y -> 0") {
  Warnings warnings;
  return crn::read_suite(Source("test.tests", tests), {.replacement = network_from(network)}, warnings).suite;
}

/// No reaction makes more molecules than it takes, so no run explodes.
inline crn::Network random_network(Random& random, std::uint32_t species, std::size_t reactions) {
  crn::Network network{.halved = random.chance(0.3)};
  for (std::uint32_t id = 0; id < species; ++id) {
    network.species.push_back({"S" + std::to_string(id), static_cast<double>(random.below(12))});
  }
  while (network.reactions.size() < reactions) {
    crn::Reaction reaction{.rate = 0.05 + random.uniform()};
    for (std::uint64_t taken = 1 + random.below(3); taken > 0; --taken) {
      crn::add_term(reaction.reactants, {static_cast<crn::SpeciesId>(random.below(species))});
      if (random.chance(0.9))
        crn::add_term(reaction.products, {static_cast<crn::SpeciesId>(random.below(species))});
      reaction.rate /= 3;
    }
    network.reactions.push_back(reaction);
  }
  return network;
}

}  // namespace microtome::testing
