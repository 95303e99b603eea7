#pragma once

#include <algorithm>
#include <compare>
#include <memory>
#include <span>
#include <type_traits>
#include <unordered_map>
#include <vector>

#include "engine/effort.hpp"
#include "engine/mdd/cache.hpp"
#include "engine/mdd/component_network.hpp"

namespace microtome::mdd {

using Node = std::uint32_t;
/// The empty set, at any level.
inline constexpr Node nothing = 0;
/// The one node of level 0.
inline constexpr Node terminal = 1;

/// The weight of every edge of a diagram that stands for a plain set. It takes no room.
struct NoWeight {
  friend NoWeight operator+(NoWeight /*one*/, NoWeight /*other*/) { return {}; }
  friend NoWeight operator-(NoWeight /*one*/, NoWeight /*other*/) { return {}; }
  auto operator<=>(const NoWeight&) const = default;
};
/// With these on its edges, a diagram gives each state of its set the sum along the state's path.
using Distance = std::uint64_t;

template <class Weight>
struct Arc {
  Node node = nothing;
  [[no_unique_address]] Weight weight{};
  bool operator==(const Arc&) const = default;
};

template <class Weight>
struct Edge {
  LocalState index = 0;
  Node node = nothing;
  [[no_unique_address]] Weight weight{};
  bool operator==(const Edge&) const = default;
};

/// Quasi-reduced multi-valued decision diagrams: every path passes through every level, and equal nodes are one.
/// A node lists only its edges that lead somewhere, by rising index, so it needs no bound on its local states.
/// Its lightest edge weighs nothing, which makes weighted diagrams canonical too (Ciardo and Siminiceanu's
/// EV+MDDs).
template <class Weight>
class Forest {
 public:
  /// An operation in progress, which holds nodes that are not yet part of any result.
  class Client {
   public:
    virtual ~Client() = default;
    virtual void mark_nodes() = 0;
    virtual void forget_unmarked() = 0;
  };

  /// Garbage is first collected after about `bytes_between_collections` of new nodes and results.
  Forest(engine::Effort& effort, std::uint64_t bytes_between_collections);

  /// Stays valid until the node is collected.
  std::span<const Edge<Weight>> edges(Node node) const { return {nodes_[node].edges.get(), nodes_[node].size}; }
  Arc<Weight> child(Node node, LocalState index) const {
    const auto all = edges(node);
    const auto edge = std::ranges::lower_bound(all, index, {}, &Edge<Weight>::index);
    return edge != all.end() && edge->index == index ? Arc<Weight>{edge->node, edge->weight} : Arc<Weight>{};
  }

  // A node is built by adding its edges by rising index. Other nodes may be built in between.
  std::size_t begin_node() const { return pending_.size(); }
  void add_edge(LocalState index, Arc<Weight> arc) {
    if (arc.node != nothing) pending_.push_back({index, arc.node, arc.weight});
  }
  Arc<Weight> end_node(std::size_t begun);

  /// The union, in which a state of both has the lesser weight.
  Arc<Weight> unite(Arc<Weight> one, Arc<Weight> other) {
    if (one.node == nothing) return other;
    if (other.node == nothing) return one;
    if (one.node == other.node) return {one.node, std::min(one.weight, other.weight)};
    if (other.weight < one.weight || (other.weight == one.weight && other.node < one.node)) std::swap(one, other);
    return {unite_nodes(one.node, other.node, other.weight - one.weight), one.weight};
  }
  Node intersect(Node one, Node other) { return filter(one, other, true); }
  Node subtract(Node from, Node other) { return filter(from, other, false); }

  // Garbage is collected only in collect_if_due. What is held, and what clients mark, survives.
  void hold(Node node) { ++held_[node]; }
  void release(Node node) {
    if (const auto entry = held_.find(node); --entry->second == 0) held_.erase(entry);
  }
  void enrol(Client& client) { clients_.push_back(&client); }
  void dismiss(Client& client) { std::erase(clients_, &client); }
  void collect_if_due() {
    if (fresh_bytes_ > bytes_between_collections_) collect();
  }
  void mark(Node node);
  bool is_marked(Node node) const { return marked_[node]; }

  /// Accounts for one operation, on nodes with `edges` edges, whose result will be cached.
  void spend(std::size_t edges);
  /// Accounts for work that leaves nothing behind.
  void spend_lightly(std::size_t units) { effort_.spend(units); }
  const Budget& budget() const { return effort_.budget(); }
  std::size_t peak_nodes() const { return nodes_.size(); }
  std::size_t collections() const { return collections_; }

 private:
  static constexpr bool is_weighted = !std::is_same_v<Weight, NoWeight>;
  struct Stored {
    std::unique_ptr<Edge<Weight>[]> edges;
    std::uint32_t size = 0;
    std::uint32_t hash = 0;
  };
  struct Slot {
    std::uint32_t hash = 0;
    Node node = nothing;
  };

  Node intern(std::span<const Edge<Weight>> edges);
  void rebuild_table();
  Node unite_nodes(Node one, Node other, Weight surcharge);
  Node filter(Node from, Node other, bool keeps_common);
  void collect();

  engine::Effort& effort_;
  std::vector<Stored> nodes_ = std::vector<Stored>(2);
  std::vector<Node> free_nodes_;
  std::vector<Slot> table_ = std::vector<Slot>(256);
  std::vector<Edge<Weight>> pending_;
  Cache<std::conditional_t<is_weighted, Distance, std::uint32_t>, Node> unions_;
  Cache<std::uint32_t, Node> filters_;

  std::unordered_map<Node, std::size_t> held_;
  std::vector<Client*> clients_;
  std::vector<bool> marked_;
  std::uint64_t bytes_between_collections_;
  std::uint64_t fresh_bytes_ = 0;
  std::size_t collections_ = 0;
};

using SetForest = Forest<NoWeight>;

/// A set of states, which keeps its diagram alive. It must not outlive its forest.
class StateSet {
 public:
  StateSet(SetForest& forest, Node node) : forest_(&forest), node_(node) { forest.hold(node); }
  StateSet(const StateSet& other) : StateSet(*other.forest_, other.node_) {}
  StateSet& operator=(StateSet other) {
    std::swap(forest_, other.forest_);
    std::swap(node_, other.node_);
    return *this;
  }
  ~StateSet() { forest_->release(node_); }

  Node node() const { return node_; }
  bool empty() const { return node_ == nothing; }
  bool operator==(const StateSet&) const = default;
  StateSet operator|(const StateSet& other) const {
    return {*forest_, forest_->unite({node_}, {other.node_}).node};
  }
  StateSet operator&(const StateSet& other) const { return {*forest_, forest_->intersect(node_, other.node_)}; }
  StateSet operator-(const StateSet& other) const { return {*forest_, forest_->subtract(node_, other.node_)}; }

  StateSet& operator|=(const StateSet& other) { return *this = *this | other; }
  StateSet& operator&=(const StateSet& other) { return *this = *this & other; }
  StateSet& operator-=(const StateSet& other) { return *this = *this - other; }

 private:
  SetForest* forest_;
  Node node_;
};

}  // namespace microtome::mdd
