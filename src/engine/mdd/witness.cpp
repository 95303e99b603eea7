// Shortest runs. Breadth-first search is best for a short one, but needs a diagram for each of perhaps thousands
// of layers. Saturating a weighted diagram gives every state its distance at once (Ciardo and Siminiceanu).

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
      const Edge<NoWeight> best = std::ranges::min(
          sets.edges(goal), {}, [&](const Edge<NoWeight>& edge) { return through(node, sets, edge); });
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

std::vector<std::pair<EventId, State>> StateSpace::successors(State state) {
  std::vector<std::pair<EventId, State>> found;
  effort_.spend(relations_.events());
  for (EventId event = 0; event < relations_.events(); ++event) {
    walk_relation(relations_, relations_.of_event(event), Direction::Forward, state, [&](const State& next) {
      found.emplace_back(event, next);
      return true;
    });
  }
  return found;
}

Run StateSpace::shortest_run(const State& start, const StateSet& goal, const std::optional<StateSet>& within) {
  reachable();
  const StateSet from = only(start);
  if (std::optional<Run> run = run_by_layers(from, goal, within)) return *run;

  Forest<Distance> weighted(effort_, bytes_between_collections_);
  const auto copy_of = [&](const StateSet& states) {
    std::unordered_map<Node, Node> copies{{terminal, terminal}};
    for (const std::vector<Node>& layer : layers(states.node())) {
      for (const Node node : layer) {
        const std::size_t begun = weighted.begin_node();
        for (const Edge<NoWeight>& edge : forest_.edges(node))
          weighted.add_edge(edge.index, {copies.at(edge.node)});
        copies.emplace(node, weighted.end_node(begun).node);
      }
    }
    weighted.hold(copies.at(states.node()));
    return copies.at(states.node());
  };
  const std::optional<Node> bound = within ? std::optional(copy_of(*within)) : std::nullopt;
  const Arc<Distance> root =
      Saturation(weighted, relations_, all_events(), Direction::Forward).closure(copy_of(from), bound);
  Distances distances(weighted, relations_, root);
  const State end = distances.nearest(forest_, goal.node());
  return trace_back(end, distances.of(end),
                    [&](const State& state, Distance distance) { return distances.of(state) == distance; });
}

/// Gives up once it has cost as much as all the work before it. Its layers cannot weigh silent steps.
std::optional<Run> StateSpace::run_by_layers(const StateSet& from, const StateSet& goal,
                                             const std::optional<StateSet>& within) {
  const std::vector<EventId> events = all_events();
  const bool has_silent = std::ranges::any_of(events, [&](EventId event) { return relations_.is_silent(event); });
  const std::uint64_t give_up_at = has_silent ? 0 : 2 * effort_.spent();
  Steps forward(forest_, relations_, events, Direction::Forward);
  std::vector<StateSet> balls{from};
  while ((balls.back() & goal).empty()) {
    if (effort_.spent() > give_up_at) return std::nullopt;
    const StateSet next = forward.once(balls.back());
    balls.push_back(balls.back() | (within ? next & *within : next));
  }
  return trace_back(
      list(balls.back() & goal, 1)[0], (balls.size() - 1) * visible_step,
      [&](const State& state, Distance distance) { return contains(balls[distance / visible_step], state); });
}

Run StateSpace::trace_back(State state, Distance distance,
                           const std::function<bool(const State&, Distance)>& lies_at) {
  Run run{{state}};
  const auto events = static_cast<EventId>(relations_.events());
  // Starting each search where the last one ended avoids trying the same useless events again and again.
  EventId event = 0;
  const auto cost_of_event = [&] { return relations_.is_silent(event) ? silent_step : visible_step; };
  const auto is_not_nearer = [&](const State& earlier) {
    effort_.spend(earlier.size());
    const Distance cost = cost_of_event();
    if (cost > distance || !lies_at(earlier, distance - cost)) return true;
    run.states.push_back(earlier);
    run.events.push_back(event);
    return false;
  };
  while (distance > 0) {
    EventId tried = 0;
    do {
      ensure(tried++ < events, "a state that is not the start has a nearer predecessor");
      event = (event + events - 1) % events;
    } while (walk_relation(relations_, relations_.of_event(event), Direction::Backward, state, is_not_nearer));
    state = run.states.back();
    distance -= cost_of_event();
  }
  std::ranges::reverse(run.states);
  std::ranges::reverse(run.events);
  return run;
}

}  // namespace microtome::mdd
