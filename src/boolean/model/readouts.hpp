// What an experimenter looks at, and the words for it.
#pragma once

#include "boolean/model/network.hpp"

namespace microtome::boolean {

/// A node, or all the nodes of a species with several levels.
struct Readout {
  std::string name;
  std::vector<Node> nodes;

  /// What level_in gives if it keeps changing.
  static constexpr int changing = -1;
  int level_in(const Space& space) const;
};

/// Fails at `place` for an unknown name.
Readout readout_named(const rs::Model& model, std::string_view name, const Place& place);
/// The nodes that a MaBoSS file reports, or those that regulate no other, or else all but the inputs.
std::vector<Readout> default_readouts(const rs::Model& model, Network& network);
std::vector<Node> nodes_of(std::span<const Readout> readouts);

/// "p53" and "no p53", or for a level "Ras >= 2" and "Ras < 2".
std::string fact_text(const rs::Model& model, Fact fact);
std::string facts_text(const rs::Model& model, std::span<const Fact> facts);
/// "a", "b=2" for each node or species that is always on in the space.
std::vector<std::string> levels_text(const rs::Model& model, std::span<const Node> nodes_on,
                                     std::span<const Node> changing = {});

}  // namespace microtome::boolean
