#include "engine/explicit/digraph.hpp"

#include <algorithm>
#include <numeric>

namespace microtome::engine {

Digraph reversed(const Digraph& graph) {
  Digraph turned{std::vector<std::uint64_t>(graph.size() + 1), std::vector<std::uint32_t>(graph.targets.size())};
  for (const std::uint32_t target : graph.targets) ++turned.starts[target];
  std::partial_sum(turned.starts.begin(), turned.starts.end(), turned.starts.begin());
  for (auto node = static_cast<std::uint32_t>(graph.size()); node-- > 0;) {
    for (const std::uint32_t target : graph.successors(node)) turned.targets[--turned.starts[target]] = node;
  }
  return turned;
}

std::vector<bool> reachable_from(const Digraph& graph, std::vector<bool> sources) {
  std::vector<std::uint32_t> open;
  for (std::uint32_t node = 0; node < graph.size(); ++node) {
    if (sources[node]) open.push_back(node);
  }
  while (!open.empty()) {
    const std::uint32_t node = open.back();
    open.pop_back();
    for (const std::uint32_t target : graph.successors(node)) {
      if (!sources[target]) open.push_back(target);
      sources[target] = true;
    }
  }
  return sources;
}

StrongComponents strong_components(const Digraph& graph) {
  constexpr std::uint32_t none = UINT32_MAX;
  struct Frame {
    std::uint32_t node;
    std::uint32_t order;
    std::uint64_t edge;
  };
  StrongComponents found{.of = std::vector(graph.size(), none)};
  std::vector<std::uint32_t> low(graph.size(), none);
  std::vector<std::uint32_t> unplaced;
  std::vector<Frame> frames;
  std::uint32_t visited = 0;
  std::uint32_t count = 0;
  const auto enter = [&](std::uint32_t node) {
    frames.push_back({node, low[node] = visited++, graph.starts[node]});
    unplaced.push_back(node);
  };
  for (std::uint32_t root = 0; root < graph.size(); ++root) {
    if (low[root] == none) enter(root);
    while (!frames.empty()) {
      const auto [node, order, edge] = frames.back();
      if (edge == graph.starts[node + 1]) {
        frames.pop_back();
        if (low[node] != order) continue;
        for (; found.of[node] == none; unplaced.pop_back()) found.of[unplaced.back()] = count;
        ++count;
      } else if (const std::uint32_t target = graph.targets[edge]; low[target] == none) {
        enter(target);
      } else {
        if (found.of[target] == none) low[node] = std::min(low[node], low[target]);
        ++frames.back().edge;
      }
    }
  }

  found.cyclic.assign(count, false);
  found.terminal.assign(count, true);
  for (std::uint32_t node = 0; node < graph.size(); ++node) {
    const std::uint32_t component = found.of[node];
    for (const std::uint32_t target : graph.successors(node)) {
      if (found.of[target] == component) found.cyclic[component] = true;
      if (found.of[target] != component) found.terminal[component] = false;
    }
  }
  return found;
}

}  // namespace microtome::engine
