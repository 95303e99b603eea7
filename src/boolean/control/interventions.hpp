// The minimal sets of changes that make a goal hold in the long run.
#pragma once

#include "boolean/attractors/search.hpp"
#include "boolean/control/pool.hpp"
#include "boolean/traps/mechanisms.hpp"
#include "engine/items.hpp"

namespace microtome::boolean {

/// Holds a node, or blocks one regulation.
struct Lever {
  /// With the other levels of its species. The first is the one that is named. Empty for a regulation.
  Facts held;
  /// The rules of `targets` then read `sources` as off. Each is one node, or the levels of one species.
  std::vector<Node> sources;
  std::vector<Node> targets;
};

struct ControlQuery {
  Update update = Update::Synchronous;
  /// The node that follows the goal.
  Node observer = 0;
  std::vector<Lever> levers;
  std::size_t most_levers = 3;
  /// Without this, the search ends with the first size that has an answer.
  bool all_sizes = false;
  /// If there are any, only the attractors that they lead to count.
  std::vector<Attractor> starts;
  /// Whether the changes are undone once the network has settled under them.
  bool is_temporary = false;
};

/// The places of some levers, in rising order.
using LeverSet = std::vector<std::uint64_t>;

struct ControlAnswer {
  /// By size. The empty set, if it works, is the only one.
  std::vector<LeverSet> sets;
  /// Every set of up to this many levers was tried.
  std::optional<std::size_t> tried_up_to;
};

/// Why a set works, in one attractor that it leads to.
struct Account {
  /// Nothing if the goal holds only by the timing of the updates, and in no trap space.
  std::optional<Mechanism> mechanism;
  /// If the mechanism lasts without the set: how the set brings it about, where a chain of facts can show that.
  std::optional<Mechanism> onset;
};

/// The work falls into items, so that it can be split among threads and machines. An item is all sets of one size
/// that start with one lever.
class ControlSearch {
 public:
  /// The arguments must outlive this.
  ControlSearch(const Network& network, const ControlQuery& query, const Budget& budget);

  std::size_t item_count() const { return 1 + query_.most_levers * query_.levers.size(); }
  /// A record lists the sets that work, one after another. It may leave out those that hold a smaller one that
  /// does.
  engine::Records run(std::span<const std::size_t> items);
  ControlAnswer answer_of(const engine::Records& records) const;

  Account account_of(const LeverSet& set);

 private:
  class Judge;

  std::size_t size_of(std::size_t item) const { return item == 0 ? 0 : 1 + (item - 1) / query_.levers.size(); }

  const ControlQuery& query_;
  const Budget& budget_;
  std::shared_ptr<Pool<Judge>> judges_;
};

}  // namespace microtome::boolean
