#pragma once

#include <algorithm>
#include <exception>
#include <map>
#include <unordered_map>

#include "csp/model/semantics.hpp"
#include "engine/mdd/component_network.hpp"

namespace microtome::csp {

using mdd::ComponentId;
using mdd::LocalState;

struct LocalMove {
  Event event = tau;
  LocalState target = 0;
  Event revealed = tau;
};

/// The states of one process on its own, numbered from 0 as they are found. It may have no end, or meet a mistake
/// in the script, in states that its partners never let it reach. So it is explored only so far, and further on
/// demand.
class Component {
 public:
  explicit Component(Value start) { number(start); }

  /// Explores for about `work` more transitions, first from `urgent` if there is one.
  void explore(Semantics& semantics, std::uint64_t work, std::optional<LocalState> urgent = std::nullopt);
  bool is_complete() const { return explored_ == states_.size(); }
  std::uint64_t work() const { return work_; }

  std::size_t size() const { return states_.size(); }
  Value state(LocalState local) const { return states_[local].term; }
  /// Whether `moves` gives all that the state can do.
  bool is_known(LocalState local) const { return states_[local].is_explored && !faults_.contains(local); }
  /// Throws what evaluating the state's moves threw, if anything.
  void rethrow_fault(LocalState local) const;
  /// In order of event.
  std::span<const LocalMove> moves(LocalState local) const {
    return {moves_.data() + states_[local].first_move, states_[local].moves};
  }
  std::span<const LocalMove> moves(LocalState local, Event event) const {
    const std::span<const LocalMove> all = moves(local);
    const auto first = std::ranges::lower_bound(all, event, {}, &LocalMove::event);
    return {first, std::find_if(first, all.end(), [&](const LocalMove& move) { return move.event != event; })};
  }
  /// Each event that it can do, with the number of moves that do it.
  const std::map<Event, std::size_t>& alphabet() const { return alphabet_; }

 private:
  struct Known {
    Value term = none;
    std::uint32_t moves = 0;
    std::size_t first_move = 0;
    bool is_explored = false;
  };
  LocalState number(Value term);
  void expand(Semantics& semantics, LocalState local);

  std::vector<Known> states_;
  std::vector<LocalMove> moves_;
  std::unordered_map<Value, LocalState> numbers_;
  std::unordered_map<LocalState, std::exception_ptr> faults_;
  std::map<Event, std::size_t> alphabet_;
  std::size_t explored_ = 0;
  std::uint64_t work_ = 0;
};

}  // namespace microtome::csp
