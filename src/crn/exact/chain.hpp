// The continuous-time Markov chain of a network, state by state.
#pragma once

#include "crn/model/network.hpp"
#include "engine/explicit/digraph.hpp"
#include "support/budget.hpp"

namespace microtome::crn {

/// State 0 is the initial state.
struct Chain {
  enum class Role : std::uint8_t {
    Moves,
    /// A run that comes here has its answer, so the state has no edges.
    Succeeds,
    Fails,
    /// The state was met and not explored, so it has no edges either.
    Beyond,
  };

  engine::Digraph graph;
  /// By edge: the chance that it is the one taken.
  std::vector<double> chances;
  /// Each of these has an entry for every state. A state's exit rate is the total propensity of leaving it.
  std::vector<double> exit_rates;
  std::vector<Role> roles;
  std::vector<bool> meets_goal;

  std::size_t size() const { return roles.size(); }
  bool is_whole() const { return std::ranges::count(roles, Role::Beyond) == 0; }
};

struct ChainLimits {
  Expression goal;
  /// Whether a run ends at the goal. It also ends, and fails, where `stays` is false.
  bool ends_at_goal = true;
  Expression stays = number(1);
  std::size_t most_states = SIZE_MAX;
};

/// Explores the states nearest to the start. Throws InputError for events, and for a law that is no propensity.
Chain chain_of(const Network& network, const ChainLimits& limits, const Budget& budget);

}  // namespace microtome::crn
