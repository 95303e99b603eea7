// Asynchronous runs in continuous time, with MaBoSS's meaning (Stoll, Viara, Barillot and Calzone, 2012).
//
// MaBoSS evaluates every rate after every flip. Here a node's rate is looked up in a table, at an index that is
// kept up to date as its regulators flip, so a flip costs only as much as the node has targets. Nodes of similar
// rate form a group. One of a group is picked evenly, and is accepted in proportion to its rate, which is Slepoy,
// Thompson and Plimpton's composition and rejection (2008). With unit rates there is one group, and nothing is
// rejected.
#pragma once

#include "boolean/model/kinetics.hpp"
#include "support/draws.hpp"
#include "support/random.hpp"

namespace microtome::boolean {

/// Where runs start.
struct Starts {
  /// A free node is on or off with equal chance, unless it is in a group.
  Space space;
  std::vector<StartGroup> groups;

  /// With these nodes fixed.
  Starts holding(std::span<const Fact> facts) const;
  /// Calls `switch_on` for each free node that is drawn to be on.
  template <class SwitchOn>
  void draw(Random& random, std::span<const Node> coins, SwitchOn&& switch_on) const {
    std::uint64_t bits = 0;
    for (std::size_t i = 0; i < coins.size(); ++i, bits >>= 1) {
      if (i % 64 == 0) bits = random.bits();
      if ((bits & 1) != 0) switch_on(coins[i]);
    }
    for (const StartGroup& group : groups) {
      const std::vector<bool>& values = drawn_values(group, random);
      for (std::size_t i = 0; i < values.size(); ++i) {
        if (values[i] && space[group.nodes[i]] == Value::Free) switch_on(group.nodes[i]);
      }
    }
  }
  /// The free nodes that are in no group.
  std::vector<Node> coins() const;
  /// With the free nodes off.
  Space least_state() const;

 private:
  static const std::vector<bool>& drawn_values(const StartGroup& group, Random& random);
};

/// A copy shares nothing that changes, so each thread can have one.
class Simulator {
 public:
  /// Without kinetics, a node that disagrees with its rule flips at the rate 1. The arguments must outlive it.
  Simulator(Network& network, const Kinetics* kinetics, const Budget& budget);

  /// For the runs to come. A node that the network holds, or that is among `held`, never flips.
  void prepare(const Starts& starts, std::span<const Fact> held = {});
  /// The state from which each run's random start is reached by flips at time 0.
  const Space& base_state() const { return base_.state; }
  const Space& state() const { return now_.state; }

  /// Calls `on_flip(node, time)` after each flip before `end`. Returns whether the run came to a fixed point.
  template <class OnFlip>
  bool run(Random& random, double end, OnFlip&& on_flip) {
    now_ = base_;
    starts_.draw(random, coins_, [&](Node node) {
      flip(node);
      on_flip(node, 0.0);
    });
    Waits waits{};
    double time = 0;
    for (std::size_t attempt = 0;; ++attempt) {
      double total = 0;
      for (std::size_t group = 1; group < bounds_.size(); ++group) total += now_.counts[group] * bounds_[group];
      if (total == 0) return true;
      if (attempt % waits.size() == 0) waits = drawn_waits(random);
      const double next = time + (tick_ > 0 ? tick_ : waits[attempt % waits.size()] / total);
      if (next >= end) return false;
      if (++attempts_ % attempts_between_checks == 0) budget_->check();
      const std::optional<Node> node = pick(random.uniform() * total);
      if (node || tick_ == 0) time = next;
      if (!node) continue;
      flip(*node);
      on_flip(*node, time);
    }
  }

 private:
  /// The number of a rate. 0 is the rate 0.
  using RateId = std::uint32_t;
  using Waits = std::array<double, 8>;
  struct Rate {
    double value = 0;
    std::uint32_t group = 0;
  };
  /// That a node regulates `target`, whose table has `weight` as the place value for it, or 0 if it has no table.
  struct Link {
    Node target = 0;
    std::uint32_t weight = 0;
  };
  struct Slot {
    std::uint32_t index = 0;
    RateId rate = 0;
    /// Where the node stands in `members`.
    std::uint32_t place = 0;
  };
  struct Change {
    Node node = 0;
    RateId rate = 0;
  };
  /// What a run changes.
  struct Situation {
    Space state;
    std::vector<Slot> slots;
    /// For each group, room for all nodes, of which the first `counts[group]` places are filled.
    std::vector<Node> members;
    std::vector<std::uint32_t> counts;
  };
  struct Table {
    /// The node itself is among them.
    std::vector<Node> regulators;
    std::optional<std::uint32_t> start;
  };
  static constexpr std::uint64_t attempts_between_checks = 1 << 14;

  /// The logarithms of a batch overlap in the processor, where one at a time would hold up each flip.
  static Waits drawn_waits(Random& random) {
    Waits waits{};
    for (double& wait : waits) wait = draws::exponential(random.bits());
    return waits;
  }

  std::optional<Node> pick(double target) const {
    std::size_t group = 1;
    for (; group + 1 < bounds_.size() && target >= now_.counts[group] * bounds_[group]; ++group)
      target -= now_.counts[group] * bounds_[group];
    const double position = target * inverse_bounds_[group];
    // Rounding can carry the target past the last member.
    if (position >= now_.counts[group]) return std::nullopt;
    const auto place = static_cast<std::uint32_t>(position);
    const Node node = now_.members[group * size_ + place];
    if (!rejects_ || (position - place) * bounds_[group] < rates_[now_.slots[node].rate].value) return node;
    return std::nullopt;
  }

  void flip(Node node) {
    const bool on = now_.state[node] == Value::Off;
    now_.state[node] = value_of(on);
    const std::uint32_t direction = on ? 1 : UINT32_MAX;
    // Which rates change is as good as random, so the loops have no branch on it for the processor to guess.
    Slot* const slots = now_.slots.data();
    Change* changes_end = changes_.data();
    const Link* const last = links_.data() + link_starts_[node + 1];
    for (const Link* link = links_.data() + link_starts_[node]; link != last; ++link) {
      const auto [target, weight] = *link;
      const std::uint32_t index = slots[target].index += direction * weight;
      const RateId rate = weight != 0 ? entries_[index] : evaluated_rate(target);
      *changes_end = {target, rate};
      changes_end += rate != slots[target].rate ? 1 : 0;
    }
    for (const Change* change = changes_.data(); change != changes_end; ++change) {
      leave_group(change->node);
      join_group(change->node, change->rate);
    }
  }

  void leave_group(Node node) {
    const Slot& slot = now_.slots[node];
    const std::uint32_t group = rates_[slot.rate].group;
    const Node last = now_.members[slot.place] = now_.members[group * size_ + --now_.counts[group]];
    now_.slots[last].place = slot.place;
  }

  void join_group(Node node, RateId rate) {
    Slot& slot = now_.slots[node];
    const std::uint32_t group = rates_[rate].group;
    slot.rate = rate;
    slot.place = group * size_ + now_.counts[group]++;
    now_.members[slot.place] = node;
  }

  /// In the present state.
  RateId evaluated_rate(Node node);
  RateId id_of(double rate);
  void tabulate(Node node);

  const Network* network_;
  const Kinetics* kinetics_;
  const Budget* budget_;
  std::size_t size_;
  /// In discrete time, what each flip takes. Otherwise 0.
  double tick_ = 0;
  std::vector<Table> tables_;
  std::vector<RateId> entries_;
  std::vector<Rate> rates_{1};
  std::unordered_map<double, RateId> rate_ids_;
  /// By group: no rate in it is above this. Group 0 has the nodes that cannot flip.
  std::vector<double> bounds_{0};
  std::vector<double> inverse_bounds_{0};
  std::unordered_map<int, std::uint32_t> group_of_exponent_;
  bool rejects_ = false;
  std::vector<double> numbers_;

  std::vector<std::uint32_t> link_starts_;
  std::vector<Link> links_;
  std::vector<Change> changes_;
  Starts starts_;
  std::vector<Node> coins_;
  Situation base_;
  Situation now_;
  std::uint64_t attempts_ = 0;
};

}  // namespace microtome::boolean
