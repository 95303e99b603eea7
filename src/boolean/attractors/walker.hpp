// Random walks under asynchronous update. A walk that arrives is a proof of reachability, and costs far less than
// a set of states does.
#pragma once

#include "boolean/model/subnetwork.hpp"
#include "support/random.hpp"

namespace microtome::boolean {

class Walker {
 public:
  /// Every regulator must have a rule. `rules` must outlive the walker.
  Walker(Functions& functions, const Subnetwork& rules, std::size_t nodes, const Budget& budget);

  void start_at(Space state);
  const Space& state() const { return state_; }
  /// Whether a walk has ever switched the node.
  bool has_switched(Node node) const { return has_switched_[node] != 0; }

  /// Updates each node about `sweeps` times, with no aim.
  void wander(std::size_t sweeps);
  /// Wanders, and then lets the network come to rest while no node leaves a value among `retained`.
  void settle(const Facts& retained);
  /// Tries to reach a state that has all of `goal`, by steering towards the facts of `aims`.
  bool reach(const Facts& goal, const Facts& aims, std::size_t attempts);

  /// Facts of the start from which the same updates always lead to `goal`, which the present state must have.
  Facts generalise(const Facts& goal);

 private:
  struct Update {
    std::uint32_t place = 0;
    bool switches = false;
  };

  /// A node leaves the value that is wished for it only in one of `reluctance` updates, and with 0 never.
  bool walk(std::size_t sweeps, std::uint64_t reluctance);
  void wish_for(Fact fact);

  Functions& functions_;
  const Subnetwork& rules_;
  const Budget& budget_;
  Random random_{1};
  std::vector<Update> path_;
  /// These are by node.
  std::vector<Function> rule_of_;
  Space state_;
  Space goal_;
  Space wishes_;
  std::vector<std::uint8_t> has_switched_;
  /// How many facts of `goal_` the state lacks, or -1 if there is no goal.
  std::int64_t missing_ = -1;
};

}  // namespace microtome::boolean
