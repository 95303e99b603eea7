#include "boolean/repair/behaviour.hpp"

#include "support/random.hpp"

namespace microtome::boolean {

SampleRuns::SampleRuns(const Draft& original, const Budget& budget) {
  constexpr std::size_t runs = 12;
  constexpr std::size_t steps = 24;
  const rs::Model& model = original.model;
  const std::size_t nodes = model.entity_count();
  const Suspects none(nodes, false);
  const std::unique_ptr<Editor> editor = editor_of(original, {&none, 1}, budget);
  LaneRuns lanes(*editor, {});
  const std::vector<Node> open = model.network ? std::vector<Node>() : rs::open_entities(model).members();
  Random random(1);
  for (std::size_t i = 0; i < runs; ++i) {
    Probe& run = runs_.emplace_back(Probe{initial_state_of(model, nodes)});
    for (Node node = 0; node < nodes; ++node) {
      if (model.is_held(node)) run.held.push_back({node, !model.is_knocked_out(node)});
      if (model.network) run.start[node] = value_of(random.chance(0.5));
    }
    while (run.run.contexts.size() < steps) {
      std::vector<rs::Amount> context;
      for (const Node entity : open) {
        if (random.chance(0.5)) context.push_back({entity});
      }
      // Some runs have brief supplies, and some have lasting ones.
      run.run.contexts.insert(run.run.contexts.end(), std::size_t{1} << i % 4, context);
    }
    results_.push_back(lanes.results_of(run));
  }
}

std::vector<double> SampleRuns::changes_in(LaneRuns& lanes, std::size_t count) const {
  std::vector<std::uint32_t> differences(count);
  for (std::size_t i = 0; i < runs_.size(); ++i) lanes.count_differences(runs_[i], results_[i], differences);
  const auto values = static_cast<double>(runs_.size() * results_[0].size() * results_[0][0].size());
  std::vector<double> shares;
  shares.reserve(count);
  for (const std::uint32_t difference : differences) shares.push_back(difference / values);
  return shares;
}

}  // namespace microtome::boolean
