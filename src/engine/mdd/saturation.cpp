// Saturation (Ciardo, Lüttgen and Siminiceanu), with local states found on the way (Ciardo, Marmorstein and
// Siminiceanu) and an optional constraint (Zhao and Ciardo). A node is saturated when it is closed under every
// event that touches nothing above it. Each node is brought to that fixed point before it is stored, from the
// bottom up, so the diagrams that exist along the way stay close to the final one. A union of saturated nodes is
// saturated.

#include "engine/mdd/saturation.hpp"

namespace microtome::mdd {
namespace {

// In place of a constraint, these ask for saturation without one, and for no saturation at all.
constexpr Node anywhere = UINT32_MAX;
constexpr Node one_step = UINT32_MAX - 1;
/// As `identity`, for a diagram that is not known to be saturated. Its top level is 0 too.
constexpr Relation first_visit = impossible;
/// In the cache, stands for every event at once.
constexpr Relation any_event = UINT32_MAX;

}  // namespace

template <class Weight>
Saturation<Weight>::Saturation(Forest<Weight>& forest, Relations& relations, std::span<const EventId> events,
                               Direction direction)
    : forest_(forest),
      relations_(relations),
      direction_(direction),
      firings_(relations.levels() + 1),
      drafts_(relations.levels() + 1),
      results_(forest.budget()) {
  for (const EventId event : events) {
    Firing firing{relations.of_event(event)};
    if constexpr (std::is_same_v<Weight, Distance>)
      firing.cost = relations.is_silent(event) ? silent_step : visible_step;
    if (firing.relation != impossible) firings_[relations.top(firing.relation)].push_back(firing);
  }
  forest_.enrol(*this);
}

template <class Weight>
Arc<Weight> Saturation<Weight>::closure(Node from, std::optional<Node> within) {
  if (from == nothing || within == nothing) return {};
  return fire(from, relations_.levels(), first_visit, within.value_or(anywhere));
}

template <class Weight>
Arc<Weight> Saturation<Weight>::fire(Node from, Level level, Relation relation, Node within) {
  if (level == 0 || (relation == identity && within >= one_step)) return {from};
  // Under a constraint, a node that was saturated beneath one parent need not be so beneath another.
  if (relation == identity) relation = first_visit;
  if (const Arc<Weight>* known = results_.find({from, relation, within})) return *known;
  forest_.collect_if_due();
  const auto edges = forest_.edges(from);
  forest_.spend(edges.size());
  for (const Edge<Weight>& edge : edges) fire_edge(level, edge.index, {edge.node, edge.weight}, relation, within);
  if (within != one_step) saturate(level, within);
  const Arc<Weight> result = finish(drafts_[level]);
  results_.insert({from, relation, within}, result);
  return result;
}

template <class Weight>
void Saturation<Weight>::fire_edge(Level level, LocalState index, Arc<Weight> source, Relation relation,
                                   Node within) {
  Draft& draft = drafts_[level];
  draft.source = source.node;
  relations_.for_each_move(relation, level, index, direction_, [&](LocalState to, Relation rest) {
    const Node allowed = within >= one_step ? within : forest_.child(within, to).node;
    if (allowed == nothing) return;
    const Arc<Weight> reached = fire(source.node, level - 1, rest, allowed);
    add(draft, to, {reached.node, reached.weight + source.weight});
  });
}

template <class Weight>
void Saturation<Weight>::saturate(Level level, Node within) {
  Draft& draft = drafts_[level];
  if (firings_[level].empty()) return;
  for (std::size_t next = 0; next < draft.waiting.size(); ++next) {
    const LocalState index = draft.waiting[next];
    draft.is_waiting[index] = 0;
    forest_.spend_lightly(firings_[level].size());
    for (const Firing& firing : firings_[level]) {
      const Arc<Weight> source = draft.children[index];
      fire_edge(level, index, {source.node, source.weight + firing.cost}, firing.relation, within);
    }
  }
}

template <class Weight>
Arc<Weight> Saturation<Weight>::step(Node from, Level level) {
  if (level == 0 || from == nothing) return {};
  if (const Arc<Weight>* known = results_.find({from, any_event, one_step})) return *known;
  forest_.collect_if_due();
  forest_.spend(forest_.edges(from).size() * (firings_[level].size() + 1));
  for (const Edge<Weight>& edge : forest_.edges(from)) {
    const Arc<Weight> below = step(edge.node, level - 1);
    add(drafts_[level], edge.index, {below.node, below.weight + edge.weight});
    for (const Firing& firing : firings_[level]) {
      fire_edge(level, edge.index, {edge.node, edge.weight + firing.cost}, firing.relation, one_step);
    }
  }
  const Arc<Weight> result = finish(drafts_[level]);
  results_.insert({from, any_event, one_step}, result);
  return result;
}

template <class Weight>
void Saturation<Weight>::add(Draft& draft, LocalState index, Arc<Weight> arc) {
  if (arc.node == nothing) return;
  if (index >= draft.children.size()) {
    draft.children.resize(index + 1);
    draft.is_waiting.resize(index + 1);
  }
  const Arc<Weight> before = draft.children[index];
  draft.children[index] = forest_.unite(before, arc);
  if (draft.children[index] == before) return;
  if (before.node == nothing) draft.present.push_back(index);
  if (std::exchange(draft.is_waiting[index], 1) == 0) draft.waiting.push_back(index);
}

template <class Weight>
Arc<Weight> Saturation<Weight>::finish(Draft& draft) {
  if (!std::ranges::is_sorted(draft.present)) std::ranges::sort(draft.present);
  const std::size_t begun = forest_.begin_node();
  for (const LocalState index : draft.present) {
    forest_.add_edge(index, std::exchange(draft.children[index], {}));
    draft.is_waiting[index] = 0;
  }
  draft.present.clear();
  draft.waiting.clear();
  draft.source = nothing;
  return forest_.end_node(begun);
}

template <class Weight>
void Saturation<Weight>::mark_nodes() {
  for (const Draft& draft : drafts_) {
    forest_.mark(draft.source);
    for (const LocalState index : draft.present) forest_.mark(draft.children[index].node);
  }
  // A node in use is likely to be fired on again.
  std::vector<Node> worth_keeping;
  results_.for_each([&](const auto& key, Arc<Weight> result) {
    if (forest_.is_marked(key.first) && key.extra == anywhere) worth_keeping.push_back(result.node);
  });
  for (const Node node : worth_keeping) forest_.mark(node);
}

template <class Weight>
void Saturation<Weight>::forget_unmarked() {
  results_.keep_if([&](const auto& key, Arc<Weight> result) {
    return forest_.is_marked(key.first) && forest_.is_marked(result.node) &&
           (key.extra >= one_step || forest_.is_marked(key.extra));
  });
}

template class Saturation<NoWeight>;
template class Saturation<Distance>;

}  // namespace microtome::mdd
