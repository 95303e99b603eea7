#include "engine/explicit/state_graph.hpp"

#include <algorithm>

#include "engine/explicit/expander.hpp"

namespace microtome::engine {

Path StateGraph::path_to(StateId state) const {
  Path path;
  for (;; state = parents[state]) {
    path.states.emplace_back(states[state].begin(), states[state].end());
    if (parents[state] == state) break;
    const auto siblings = edges.successors(parents[state]);
    path.labels.push_back(
        labels[edges.starts[parents[state]] + (std::ranges::find(siblings, state) - siblings.begin())]);
  }
  std::ranges::reverse(path.states);
  std::ranges::reverse(path.labels);
  return path;
}

StateGraph explore(TransitionSystem& system, const Budget& budget, std::uint64_t most_states,
                   std::uint64_t most_transitions) {
  StateGraph graph;
  system.initial_states([&](PackedState state) {
    if (const auto [id, is_new] = graph.states.insert(state); is_new) graph.parents.push_back(id);
  });
  graph.initial_states = graph.size();
  graph.complete = graph.size() <= most_states;

  Expander expander(system, graph.states, budget);
  for (StateId next = 0; next < graph.size() && graph.complete;) {
    const auto layer_end = static_cast<StateId>(graph.size());
    graph.complete = expander.expand(next, layer_end, [&](const Step& step) {
      while (graph.edges.size() < step.source) graph.edges.end_node();
      graph.edges.targets.push_back(step.target);
      graph.labels.push_back(step.label);
      if (step.is_new) graph.parents.push_back(step.source);
      return graph.size() <= most_states && graph.labels.size() <= most_transitions;
    });
    next = layer_end;
  }
  while (graph.edges.size() < graph.size()) graph.edges.end_node();
  return graph;
}

}  // namespace microtome::engine
