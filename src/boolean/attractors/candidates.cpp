#include "boolean/attractors/candidates.hpp"

#include "boolean/attractors/walker.hpp"
#include "boolean/traps/encoding.hpp"

namespace microtome::boolean {
namespace {

/// Giving up leads to saturation, which is far slower on a large network. So the patience grows with the size.
std::size_t attempts_for(const Subnetwork& rules) {
  return std::min<std::size_t>(20 + 4 * rules.size() * rules.size(), 20'000);
}
constexpr std::size_t most_candidates = 100'000;

class SignedGraph {
 public:
  SignedGraph(Reducer& reducer, const Subnetwork& rules) : graph_(reducer.regulators(rules)) {
    for (const Rule& rule : rules)
      std::ranges::copy(reducer.functions().signs(rule.function), std::back_inserter(signs_));
  }

  /// For each strongly connected part with a negative cycle, once the `cut` nodes are gone: its busiest node.
  std::vector<std::uint32_t> hubs(const std::vector<bool>& cut) const {
    engine::Digraph rest;
    for (std::uint32_t node = 0; node < graph_.size(); ++node) {
      if (!cut[node]) std::ranges::copy(graph_.successors(node), std::back_inserter(rest.targets));
      rest.end_node();
    }
    const engine::StrongComponents strong = engine::strong_components(rest);
    std::vector<std::uint64_t> reads(graph_.size());
    std::vector<std::uint64_t> is_read(graph_.size());
    std::vector<std::int8_t> parities(graph_.size());
    std::vector<std::uint32_t> found;
    for (std::uint32_t first = 0; first < graph_.size(); ++first) {
      if (parities[first] != 0 || !strong.cyclic[strong.of[first]]) continue;
      // A part has no negative cycle exactly if its nodes fall into two camps, with inhibition only between them.
      parities[first] = 1;
      bool is_negative = false;
      std::vector<std::uint32_t> part{first};
      for (std::size_t i = 0; i < part.size(); ++i) {
        for (const std::uint64_t edge : graph_.edges_of(part[i])) {
          const std::uint32_t other = graph_.targets[edge];
          if (strong.of[other] != strong.of[first]) continue;
          const bool is_negative_loop = other == part[i] && signs_[edge] != Sign::Positive;
          if (other != part[i] || is_negative_loop) reads[part[i]] += is_negative_loop ? graph_.targets.size() : 1;
          if (other != part[i] || is_negative_loop) ++is_read[other];
          const auto parity =
              static_cast<std::int8_t>(signs_[edge] == Sign::Negative ? -parities[part[i]] : parities[part[i]]);
          is_negative = is_negative || signs_[edge] == Sign::Both || parities[other] == -parity;
          if (parities[other] != 0) continue;
          parities[other] = parity;
          part.push_back(other);
        }
      }
      if (is_negative)
        found.push_back(
            std::ranges::max(part, {}, [&](std::uint32_t node) { return reads[node] * is_read[node]; }));
    }
    return found;
  }

 private:
  engine::Digraph graph_;
  /// By edge.
  std::vector<Sign> signs_;
};

Facts facts_at(const Space& state, std::span<const Node> nodes) {
  Facts facts;
  for (const Node node : nodes) facts.push_back({node, state[node] == Value::On});
  return facts;
}

/// The value that each node has most of the time is the easiest one to come back to.
Facts usual_values(Walker& walker, std::span<const Node> nodes) {
  constexpr int samples = 15;
  std::vector<int> times_on(nodes.size());
  for (int sample = 0; sample < samples; ++sample) {
    walker.wander(6);
    for (std::size_t i = 0; i < nodes.size(); ++i) times_on[i] += walker.state()[nodes[i]] == Value::On ? 1 : 0;
  }
  Facts facts;
  for (std::size_t i = 0; i < nodes.size(); ++i) facts.push_back({nodes[i], 2 * times_on[i] > samples});
  return facts;
}

}  // namespace

std::vector<Node> negative_feedback_nodes(Reducer& reducer, const Subnetwork& rules) {
  const SignedGraph graph(reducer, rules);
  std::vector<bool> cut(rules.size());
  std::vector<std::uint32_t> chosen;
  for (auto hubs = graph.hubs(cut); !hubs.empty(); hubs = graph.hubs(cut)) {
    for (const std::uint32_t hub : hubs) cut[chosen.emplace_back(hub)] = true;
  }
  // A later choice may have made an earlier one needless.
  std::vector<Node> nodes;
  for (const std::uint32_t place : chosen) {
    cut[place] = false;
    cut[place] = chosen.size() == 1 || !graph.hubs(cut).empty();
    if (cut[place]) nodes.push_back(rules[place].node);
  }
  return nodes;
}

bool all_states_reach(Reducer& reducer, const Subnetwork& rules, const std::vector<Facts>& trap_spaces,
                      const Budget& budget) {
  const std::vector<Node> feedback = negative_feedback_nodes(reducer, rules);
  // Without a negative cycle every attractor is a fixed point, and each of those is a minimal trap space.
  if (feedback.empty()) return true;
  const std::size_t size = reducer.node_count();
  StateSolver candidates(reducer.functions(), rules,
                         space_of(facts_at(space_of(trap_spaces[0], size), feedback), size), budget);
  for (const Facts& space : trap_spaces) candidates.exclude(space);

  Walker walker(reducer.functions(), rules, size, budget);
  const auto space_around = [&] {
    return std::ranges::find_if(trap_spaces, [&](const Facts& space) { return holds_in(walker.state(), space); });
  };
  Random random(1);
  for (std::size_t count = 0; count < most_candidates; ++count) {
    std::optional<Space> candidate = candidates.next();
    if (!candidate) return true;
    walker.start_at(std::move(*candidate));
    for (std::size_t attempts = 0, round = 1; space_around() == trap_spaces.end(); attempts += round, round += 2) {
      if (attempts > attempts_for(rules)) return false;
      // The nearest of a few trap spaces is the likeliest one to be reachable.
      const auto distance = [&](const Facts* space) {
        return std::ranges::count_if(*space,
                                     [&](Fact fact) { return walker.state()[fact.node] != value_of(fact.on); });
      };
      const auto any_space = [&] { return &trap_spaces[random.below(trap_spaces.size())]; };
      const Facts& aim = *std::ranges::min({any_space(), any_space(), any_space()}, {}, distance);
      if (!walker.reach(aim, aim, round)) walker.wander(12);
    }
    candidates.exclude(walker.generalise(*space_around()));
  }
  return false;
}

std::optional<Space> state_that_all_reach(Reducer& reducer, const Subnetwork& rules, const Budget& budget) {
  const std::size_t size = reducer.node_count();
  const std::vector<Node> feedback = negative_feedback_nodes(reducer, rules);
  std::vector<Node> nodes;
  for (const Rule& rule : rules) nodes.push_back(rule.node);
  Walker walker(reducer.functions(), rules, size, budget);
  walker.start_at(Space(size, Value::Off));
  // A state that was chosen may turn out to be transient, or hard to hit. The next is then chosen from where the
  // walk that missed it has got to.
  constexpr int most_choices = 4;
  for (int choice = 0; choice < most_choices; ++choice) {
    walker.settle(usual_values(walker, feedback));
    const Space anchor = walker.state();
    const Facts goal = facts_at(anchor, nodes);
    const Facts retained = facts_at(anchor, feedback);
    StateSolver candidates(reducer.functions(), rules, space_of(retained, size), budget);
    for (std::size_t count = 0; count < most_candidates; ++count) {
      std::optional<Space> candidate = candidates.next();
      if (!candidate) return anchor;
      walker.start_at(std::move(*candidate));
      const std::size_t attempts = attempts_for(rules) / most_choices;
      if (!walker.reach(goal, retained, attempts / 2) && !walker.reach(goal, goal, attempts / 2)) break;
      candidates.exclude(walker.generalise(goal));
    }
  }
  return std::nullopt;
}

}  // namespace microtome::boolean
