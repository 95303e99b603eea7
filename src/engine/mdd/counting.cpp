// Exact counts of states and steps.

#include <gmpxx.h>

#include "engine/mdd/state_space.hpp"

namespace microtome::mdd {
namespace {

/// Counts the pairs of a state of a node and a way to take a relation from it. With `identity` that is its states.
class PairCounter {
 public:
  PairCounter(SetForest& forest, Relations& relations)
      : forest_(forest), relations_(relations), known_(forest.budget()) {}

  const mpz_class& pairs(Node node, Level level, Relation relation) {
    if (level == 0 || node == nothing) return counts_[node];
    if (const std::uint32_t* known = known_.find({node, relation})) return counts_[*known];
    forest_.spend(forest_.edges(node).size());
    mpz_class sum;
    for (const Edge<NoWeight>& edge : forest_.edges(node)) {
      relations_.for_each_move(
          relation, level, edge.index, Direction::Forward,
          [&](LocalState /*to*/, Relation rest) { sum += pairs(edge.node, level - 1, rest); });
    }
    known_.insert({node, relation}, static_cast<std::uint32_t>(counts_.size()));
    return counts_.emplace_back(std::move(sum));
  }

 private:
  SetForest& forest_;
  Relations& relations_;
  Cache<std::uint32_t, std::uint32_t> known_;
  /// Starts with those of `nothing` and `terminal`.
  std::deque<mpz_class> counts_{0, 1};
};

}  // namespace

std::string StateSpace::count(const StateSet& states) {
  return PairCounter(forest_, relations_).pairs(states.node(), relations_.levels(), identity).get_str();
}

std::string StateSpace::count_steps(const StateSet& states, std::span<const EventId> events) {
  const std::vector<std::vector<Relation>> by_top = by_top_level(events);
  const std::vector<std::vector<Node>> nodes = layers(states.node());
  PairCounter counter(forest_, relations_);
  std::unordered_map<Node, mpz_class> below;
  for (Level level = 1; level <= relations_.levels(); ++level) {
    std::unordered_map<Node, mpz_class> here;
    for (const Node node : nodes[level]) {
      mpz_class& steps = here[node];
      for (const Edge<NoWeight>& edge : forest_.edges(node)) steps += below[edge.node];
      for (const Relation relation : by_top[level]) steps += counter.pairs(node, level, relation);
    }
    below = std::move(here);
  }
  return below[states.node()].get_str();
}

}  // namespace microtome::mdd
