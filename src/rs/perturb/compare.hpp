// Two runs, or two models. Their entities are matched by name.
#pragma once

#include <array>
#include <string>

#include "engine/explicit/bisimulation.hpp"
#include "rs/explain/explanation.hpp"

namespace microtome::rs {

using ModelPair = std::array<const Model*, 2>;

/// An entity whose level differs between two runs at some steps.
struct Divergence {
  std::string name;
  Step first = 0;
  std::uint64_t steps = 0;
  /// At `first`, in each run.
  std::array<Level, 2> levels{};
};

/// Over the results that both runs have, the earliest first. A model lacks what it does not name.
std::vector<Divergence> divergences(ModelPair models, std::array<const Trace*, 2> traces,
                                    const std::vector<std::string>& names, const Budget& budget);

struct Bisimilarity {
  std::array<std::uint64_t, 2> states{};
  /// What the formula's labels stand for.
  std::vector<std::string> labels;
  /// Nothing when the models are bisimilar. It holds of the first and not of the second.
  std::optional<engine::ModalFormula> formula;
  /// A run of `models[runs_in]` whose observations the other model cannot make, if one was found.
  std::optional<Trace> run;
  std::size_t runs_in = 0;
};

/// `observe(i, result, context)` says what can be seen of a step of model i.
using Observer = std::function<std::string(std::size_t, const Pool&, const Pool&)>;
Bisimilarity compare_behaviour(ModelPair models, const Observer& observe, const Budget& budget);

}  // namespace microtome::rs
