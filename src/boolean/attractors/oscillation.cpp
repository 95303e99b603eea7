#include "boolean/attractors/oscillation.hpp"

namespace microtome::boolean {
namespace {

using Link = Oscillation::Link;
using Path = std::vector<Link>;

/// The regulations that have an effect within a space, among its free nodes.
class ChangingNodes {
 public:
  ChangingNodes(Functions& functions, std::span<const Function> rules, const Space& space)
      : incoming_(rules.size()) {
    for (Node node = 0; node < rules.size(); ++node) {
      if (space[node] != Value::Free) continue;
      const Function rule = functions.restricted(rules[node], space);
      for (std::size_t i = 0; i < functions.support(rule).size(); ++i)
        incoming_[node].push_back({functions.support(rule)[i], node, functions.signs(rule)[i]});
    }
  }

  /// A breadth-first search backwards from `end`. Entry 2n has a shortest path from node n with an even number of
  /// inhibitions, and entry 2n + 1 one with an odd number. Each path has at least one link.
  std::vector<Path> paths_to(Node end) const {
    std::vector<Path> paths(2 * incoming_.size());
    std::vector<std::pair<Node, bool>> queue{{end, false}};
    for (std::size_t i = 0; i < queue.size(); ++i) {
      const auto [node, is_odd] = queue[i];
      for (const Link& link : incoming_[node]) {
        for (const Sign sign : {Sign::Positive, Sign::Negative}) {
          const bool becomes_odd = is_odd != (sign == Sign::Negative);
          Path& path = paths[2 * link.from + (becomes_odd ? 1 : 0)];
          if ((link.sign != sign && link.sign != Sign::Both) || !path.empty()) continue;
          Path found = i == 0 ? Path() : paths[2 * node + (is_odd ? 1 : 0)];
          found.insert(found.begin(), {link.from, link.to, sign});
          path = std::move(found);
          if (link.from != end) queue.emplace_back(link.from, becomes_odd);
        }
      }
    }
    return paths;
  }

 private:
  std::vector<Path> incoming_;
};

bool is_simple(Path path) {
  std::ranges::sort(path, {}, &Link::from);
  return std::ranges::adjacent_find(path, {}, &Link::from) == path.end();
}

/// The loop and the chain that are shortest together, with a negative loop if there is one.
Oscillation loop_behind(const ChangingNodes& graph, Node node) {
  const std::vector<Path> ways = graph.paths_to(node);
  std::optional<Oscillation> best;
  const auto cost = [](const Oscillation& one) {
    return std::pair(!one.is_negative, one.loop.size() + one.chain.size());
  };
  for (Node first = 0; first < ways.size() / 2; ++first) {
    const Path& even = ways[2 * first];
    const Path& odd = ways[2 * first + 1];
    if (first != node && even.empty() && odd.empty()) continue;
    Path chain = odd.empty() || (!even.empty() && even.size() <= odd.size()) ? even : odd;
    if (first == node) chain.clear();
    const std::vector<Path> cycles = graph.paths_to(first);
    for (const bool is_negative : {true, false}) {
      const Oscillation one{{}, cycles[2 * first + (is_negative ? 1 : 0)], chain, is_negative};
      if (!one.loop.empty() && is_simple(one.loop) && (!best || cost(one) < cost(*best))) best = one;
    }
  }
  ensure(best.has_value(), "a node that keeps changing lies behind a loop");
  return *best;
}

}  // namespace

std::optional<Oscillation> find_oscillation(const Network& network, std::span<const Function> rules, Node node,
                                            Update update, const Budget& budget) {
  AttractorSearch search(network, update, {node}, budget);
  const auto changes_under = [&](std::span<const Function> tried) {
    return search.tally(tried).contains({Value::Free});
  };
  if (!changes_under(rules)) return std::nullopt;

  // What does not regulate the node is held off, and each open input at a value that keeps the node changing.
  const std::vector<Function> wild_type = network.wild_type;
  std::vector<Function> chosen(rules.size(), Functions::constant(false));
  const Subnetwork upstream = search.reducer().upstream_of(whole_network(rules), std::array{node});
  for (const Rule& rule : upstream) chosen[rule.node] = rule.function;
  for (const Rule& rule : upstream) {
    if (!network.is_input(rule.node) || Functions::is_constant(rule.function)) continue;
    chosen[rule.node] = Functions::constant(false);
    if (!changes_under(chosen)) chosen[rule.node] = Functions::constant(true);
  }
  Space space;
  search.for_each_other_attractor(
      chosen, [&](const Attractor& attractor) { return (space = attractor.space)[node] != Value::Free; }, false);
  Oscillation oscillation = loop_behind(ChangingNodes(search.network().functions, chosen, space), node);

  for (const Rule& rule : search.reducer().upstream_of(whole_network(wild_type), std::array{node})) {
    // A mutation may have cut off a part of the network that acts again once it is undone.
    if (!std::ranges::binary_search(upstream, rule.node, {}, &Rule::node)) chosen[rule.node] = rules[rule.node];
  }
  for (const Rule& rule : upstream) {
    const Function held = chosen[rule.node];
    if (!Functions::is_constant(held) || held == wild_type[rule.node]) continue;
    chosen[rule.node] = network.is_input(rule.node) ? Functions::constant(held == 0) : wild_type[rule.node];
    if (!changes_under(chosen)) oscillation.given.push_back({rule.node, held == 1});
    chosen[rule.node] = held;
  }
  return oscillation;
}

}  // namespace microtome::boolean
