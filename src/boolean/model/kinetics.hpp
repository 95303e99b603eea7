// What a MaBoSS model has beyond its rules.
#pragma once

#include "boolean/model/network.hpp"
#include "support/expression.hpp"

namespace microtome::boolean {

/// Nodes whose first values are drawn together.
struct StartGroup {
  struct Choice {
    double weight = 0;
    std::vector<bool> values;
  };
  std::vector<Node> nodes;
  std::vector<Choice> choices;
};

struct Kinetics {
  /// An off node flips at the rate `up`, and an on node at the rate `down`. The variables are nodes.
  struct Rates {
    Expression up;
    Expression down;
    Place place;
    /// Whether a replaced rule has taken the place of both.
    bool follows_rule = false;
  };
  /// By node.
  std::vector<Rates> rates;
  /// A node that is in no group starts on or off with equal chance.
  std::vector<StartGroup> starts;
  /// The nodes that are not internal.
  std::vector<Node> outputs;
  /// The first use of a parameter that no configuration sets.
  std::optional<Diagnostic> unset_parameter;

  // The defaults are MaBoSS's own.
  double max_time = 1000;
  double time_tick = 0.5;
  std::uint64_t sample_count = 10'000;
  bool discrete_time = false;
};

/// Null for a model without rates.
inline const Kinetics* kinetics_of(const rs::Model& model) {
  using Shared = std::shared_ptr<const Kinetics>;
  const Shared* shared = model.network ? std::any_cast<Shared>(&model.network->kinetics) : nullptr;
  return shared != nullptr ? shared->get() : nullptr;
}

}  // namespace microtome::boolean
