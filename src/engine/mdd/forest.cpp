#include "engine/mdd/forest.hpp"

#include <bit>

#include "support/deep_stack.hpp"
#include "support/random.hpp"

namespace microtome::mdd {
namespace {

/// With the slack of their hash tables.
constexpr std::uint64_t bytes_per_node = 56;
constexpr std::uint64_t bytes_per_result = 40;

}  // namespace

template <class Weight>
Forest<Weight>::Forest(engine::Effort& effort, std::uint64_t bytes_between_collections)
    : effort_(effort),
      unions_(effort.budget()),
      filters_(effort.budget()),
      bytes_between_collections_(bytes_between_collections) {}

template <class Weight>
void Forest<Weight>::spend(std::size_t edges) {
  if (stack_is_low()) throw LimitReached("this model has too many components for saturation");
  fresh_bytes_ += bytes_per_result;
  effort_.spend(edges + 4);
}

template <class Weight>
Arc<Weight> Forest<Weight>::end_node(std::size_t begun) {
  const std::span<Edge<Weight>> edges = std::span(pending_).subspan(begun);
  if (edges.empty()) return {};
  Arc<Weight> arc;
  if constexpr (is_weighted) {
    arc.weight = std::ranges::min(edges, {}, &Edge<Weight>::weight).weight;
    for (Edge<Weight>& edge : edges) edge.weight -= arc.weight;
  }
  arc.node = intern(edges);
  pending_.resize(begun);
  return arc;
}

template <class Weight>
Node Forest<Weight>::intern(std::span<const Edge<Weight>> edges) {
  std::uint64_t mixed = edges.size();
  for (const Edge<Weight>& edge : edges) {
    std::uint64_t word = (std::uint64_t{edge.node} << 32) | edge.index;
    if constexpr (is_weighted) word += edge.weight * 0xD6E8FEB86659FD93;
    mixed = std::rotl(mixed, 23) + word * 0x9E3779B97F4A7C15;
  }
  const auto hash = static_cast<std::uint32_t>(mix_bits(mixed));
  const std::size_t mask = table_.size() - 1;
  std::size_t at = hash & mask;
  for (; table_[at].node != nothing; at = (at + 1) & mask) {
    if (table_[at].hash == hash && std::ranges::equal(this->edges(table_[at].node), edges)) return table_[at].node;
  }
  if (free_nodes_.empty()) {
    if (nodes_.size() >= UINT32_MAX / 2) throw LimitReached("saturation holds at most 2^31 nodes");
    free_nodes_.push_back(static_cast<Node>(nodes_.size()));
    nodes_.emplace_back();
  }
  const Node node = free_nodes_.back();
  free_nodes_.pop_back();
  nodes_[node] = {std::make_unique<Edge<Weight>[]>(edges.size()), static_cast<std::uint32_t>(edges.size()), hash};
  std::ranges::copy(edges, nodes_[node].edges.get());
  fresh_bytes_ += bytes_per_node + edges.size_bytes();
  table_[at] = {hash, node};
  if (nodes_.size() * 2 > table_.size()) rebuild_table();
  return node;
}

template <class Weight>
void Forest<Weight>::rebuild_table() {
  table_.assign(std::max(table_.size(), std::bit_ceil(nodes_.size() * 2)), {});
  const std::size_t mask = table_.size() - 1;
  for (Node node = terminal + 1; node < nodes_.size(); ++node) {
    if (nodes_[node].size == 0) continue;
    std::size_t at = nodes_[node].hash & mask;
    while (table_[at].node != nothing) at = (at + 1) & mask;
    table_[at] = {nodes_[node].hash, node};
  }
}

/// The weights of `other` count `surcharge` more.
template <class Weight>
Node Forest<Weight>::unite_nodes(Node one, Node other, Weight surcharge) {
  typename decltype(unions_)::Key key{one, other};
  if constexpr (is_weighted) key.extra = surcharge;
  if (const Node* known = unions_.find(key)) return *known;
  const auto left = edges(one);
  const auto right = edges(other);
  spend(left.size() + right.size());
  const std::size_t begun = begin_node();
  auto from_left = left.begin();
  for (const Edge<Weight>& edge : right) {
    for (; from_left != left.end() && from_left->index < edge.index; ++from_left) pending_.push_back(*from_left);
    Arc<Weight> arc{edge.node, edge.weight + surcharge};
    if (from_left != left.end() && from_left->index == edge.index) {
      arc = unite({from_left->node, from_left->weight}, arc);
      ++from_left;
    }
    pending_.push_back({edge.index, arc.node, arc.weight});
  }
  pending_.insert(pending_.end(), from_left, left.end());
  const Node result = end_node(begun).node;
  unions_.insert(key, result);
  return result;
}

template <class Weight>
Node Forest<Weight>::filter(Node from, Node other, bool keeps_common) {
  if (from == nothing || from == other) return keeps_common ? from : nothing;
  if (other == nothing) return keeps_common ? nothing : from;
  if (keeps_common && other < from) std::swap(from, other);
  const typename decltype(filters_)::Key key{from, other, keeps_common ? 1U : 0U};
  if (const Node* known = filters_.find(key)) return *known;
  const auto others = edges(other);
  spend(edges(from).size() + others.size());
  const std::size_t begun = begin_node();
  auto match = others.begin();
  for (const Edge<Weight>& edge : edges(from)) {
    while (match != others.end() && match->index < edge.index) ++match;
    const Node partner = match != others.end() && match->index == edge.index ? match->node : nothing;
    add_edge(edge.index, {filter(edge.node, partner, keeps_common)});
  }
  const Node result = end_node(begun).node;
  filters_.insert(key, result);
  return result;
}

template <class Weight>
void Forest<Weight>::mark(Node node) {
  if (marked_[node]) return;
  marked_[node] = true;
  for (std::vector<Node> open{node}; !open.empty();) {
    const auto below = edges(open.back());
    open.pop_back();
    for (const Edge<Weight>& edge : below) {
      if (!marked_[edge.node]) open.push_back(edge.node);
      marked_[edge.node] = true;
    }
  }
}

template <class Weight>
void Forest<Weight>::collect() {
  marked_.assign(nodes_.size(), false);
  marked_[nothing] = marked_[terminal] = true;
  for (const auto& entry : held_) mark(entry.first);
  for (Client* client : clients_) client->mark_nodes();
  for (Client* client : clients_) client->forget_unmarked();
  const auto survives = [&](const auto& key, Node result) {
    return marked_[key.first] && marked_[key.second] && marked_[result];
  };
  unions_.keep_if(survives);
  filters_.keep_if(survives);

  std::uint64_t live_bytes = 0;
  for (Node node = terminal + 1; node < nodes_.size(); ++node) {
    if (marked_[node]) {
      live_bytes += bytes_per_node + edges(node).size_bytes();
    } else if (nodes_[node].size > 0) {
      nodes_[node] = {};
      free_nodes_.push_back(node);
    }
  }
  rebuild_table();
  // A collection empties the caches, so the gaps must grow, or a long operation would repeat its work for ever. A
  // gap of at least the live size also keeps the cost of marking in proportion.
  bytes_between_collections_ = std::max(bytes_between_collections_ + bytes_between_collections_ / 16, live_bytes);
  fresh_bytes_ = 0;
  ++collections_;
}

template class Forest<NoWeight>;
template class Forest<Distance>;

}  // namespace microtome::mdd
