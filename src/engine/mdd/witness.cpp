// Shortest runs. Saturating a weighted diagram gives every reachable state its distance at once (Ciardo and
// Siminiceanu), where breadth-first search would need a diagram for each of perhaps thousands of layers.

#include "engine/mdd/state_space.hpp"

namespace microtome::mdd {
namespace {

constexpr Distance unreachable = UINT64_MAX;

class Distances {
 public:
  Distances(Forest<Distance>& forest, const Relations& relations, Arc<Distance> root)
      : forest_(forest), relations_(relations), root_(root), least_(forest.budget()) {}

  Distance of(const State& state) const {
    Arc<Distance> at = root_;
    for (Level level = relations_.levels(); level > 0; --level) {
      const Arc<Distance> child = forest_.child(at.node, state[relations_.component_at(level)]);
      if (child.node == nothing) return unreachable;
      at = {child.node, at.weight + child.weight};
    }
    return at.weight;
  }

  State nearest(const SetForest& sets, Node goal) {
    ensure(least(root_.node, sets, goal) != unreachable, "a goal is reachable");
    State state(relations_.levels());
    Node node = root_.node;
    for (Level level = relations_.levels(); level > 0; --level) {
      const Edge<NoWeight> best =
          std::ranges::min(sets.edges(goal), {}, [&](const Edge<NoWeight>& edge) { return through(node, sets, edge); });
      state[relations_.component_at(level)] = best.index;
      node = forest_.child(node, best.index).node;
      goal = best.node;
    }
    return state;
  }

 private:
  Distance through(Node node, const SetForest& sets, const Edge<NoWeight>& edge) {
    const Arc<Distance> child = forest_.child(node, edge.index);
    const Distance rest = least(child.node, sets, edge.node);
    return rest == unreachable ? rest : rest + child.weight;
  }

  Distance least(Node node, const SetForest& sets, Node goal) {
    if (node == nothing || goal == nothing) return unreachable;
    if (node == terminal) return 0;
    if (const Distance* known = least_.find({node, goal})) return *known;
    forest_.spend(sets.edges(goal).size());
    Distance best = unreachable;
    for (const Edge<NoWeight>& edge : sets.edges(goal)) best = std::min(best, through(node, sets, edge));
    least_.insert({node, goal}, best);
    return best;
  }

  Forest<Distance>& forest_;
  const Relations& relations_;
  Arc<Distance> root_;
  Cache<std::uint32_t, Distance> least_;
};

/// Takes `relation` from its top level down, changing `state` in place and changing it back.
bool walk_relation(Relations& relations, Relation relation, Direction direction, State& state,
                   const std::function<bool(const State&)>& visit) {
  if (relation == impossible || relation == identity) return relation == impossible || visit(state);
  const Level level = relations.top(relation);
  LocalState& local = state[relations.component_at(level)];
  const LocalState before = local;
  bool going = true;
  relations.for_each_move(relation, level, before, direction, [&](LocalState to, Relation rest) {
    local = to;
    going = going && walk_relation(relations, rest, direction, state, visit);
  });
  local = before;
  return going;
}

}  // namespace

Run StateSpace::shortest_run(const StateSet& goal) {
  if (const StateSet at_once = goal & initial_; !at_once.empty()) return {list(at_once, 1)};
  Forest<Distance> weighted(effort_, bytes_between_collections_);
  const Node start = product(weighted, starts_);
  weighted.hold(start);
  Distances distances(weighted, relations_, Saturation(weighted, relations_, all_events(), Direction::Forward).closure(start));

  State state = distances.nearest(forest_, goal.node());
  Run run{{state}};
  const auto events = static_cast<EventId>(relations_.events());
  // Starting each search where the last one ended avoids trying the same useless events again and again.
  EventId event = 0;
  for (Distance left = distances.of(state); left > 0;) {
    const auto is_not_nearer = [&](const State& earlier) {
      effort_.spend(earlier.size());
      const Distance cost = relations_.is_silent(event) ? silent_step : visible_step;
      if (cost > left || distances.of(earlier) != left - cost) return true;
      left -= cost;
      run.states.push_back(earlier);
      run.events.push_back(event);
      return false;
    };
    EventId tried = 0;
    do {
      ensure(tried++ < events, "a state that is not initial has a nearer predecessor");
      event = (event + events - 1) % events;
    } while (walk_relation(relations_, relations_.of_event(event), Direction::Backward, state, is_not_nearer));
    state = run.states.back();
  }
  std::ranges::reverse(run.states);
  std::ranges::reverse(run.events);
  return run;
}

}  // namespace microtome::mdd
