#pragma once

#include <optional>

#include "engine/mdd/relations.hpp"

namespace microtome::mdd {

/// What a step weighs in a diagram of distances. Silent steps only break ties.
inline constexpr Distance silent_step = 1;
inline constexpr Distance visible_step = Distance{1} << 32;

/// Applies some of a network's events, in one direction, to diagrams.
template <class Weight>
class Saturation : private Forest<Weight>::Client {
 public:
  Saturation(Forest<Weight>& forest, Relations& relations, std::span<const EventId> events, Direction direction);
  ~Saturation() override { forest_.dismiss(*this); }
  Saturation(const Saturation&) = delete;
  Saturation& operator=(const Saturation&) = delete;

  // The caller holds the nodes that it passes.

  /// All that any number of steps reach from `from`, these included, without ever leaving `within`.
  /// With weights, each state gets its least distance.
  Arc<Weight> closure(Node from, std::optional<Node> within = std::nullopt);
  /// All that one step reaches.
  Arc<Weight> step(Node from) { return step(from, relations_.levels()); }

 private:
  struct Firing {
    Relation relation;
    [[no_unique_address]] Weight cost;
  };
  /// The node under construction at one level. Recursion only ever descends, so one for each level is enough.
  struct Draft {
    std::vector<Arc<Weight>> children;
    std::vector<std::uint8_t> is_waiting;
    std::vector<LocalState> present;
    /// The children that changed since the level's events last fired on them.
    std::vector<LocalState> waiting;
    /// What is being fired on, which a step to the same local state may replace among the children.
    Node source = nothing;
  };

  Arc<Weight> fire(Node from, Level level, Relation relation, Node within);
  Arc<Weight> step(Node from, Level level);
  void fire_edge(Level level, LocalState index, Arc<Weight> source, Relation relation, Node within);
  void saturate(Level level, Node within);
  void add(Draft& draft, LocalState index, Arc<Weight> arc);
  Arc<Weight> finish(Draft& draft);
  void mark_nodes() override;
  void forget_unmarked() override;

  Forest<Weight>& forest_;
  Relations& relations_;
  Direction direction_;
  /// By level: the events that touch it and none above.
  std::vector<std::vector<Firing>> firings_;
  std::vector<Draft> drafts_;
  Cache<Node, Arc<Weight>> results_;
};

}  // namespace microtome::mdd
