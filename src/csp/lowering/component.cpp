#include "csp/lowering/component.hpp"

#include <deque>

namespace microtome::csp {

LocalState Component::number(Value term) {
  const auto [entry, is_new] = numbers_.emplace(term, states_.size());
  if (is_new) states_.push_back({term});
  return entry->second;
}

void Component::rethrow_fault(LocalState local) const {
  if (const auto fault = faults_.find(local); fault != faults_.end()) std::rethrow_exception(fault->second);
}

void Component::expand(Semantics& semantics, LocalState local) {
  const std::size_t first_move = moves_.size();
  const std::size_t stored = semantics.evaluator().values().words();
  try {
    for (const Transition& step : semantics.derive(states_[local].term)) {
      // Steps that differ only in which event was hidden are one transition. They come next to each other.
      const LocalState target = number(step.target);
      if (moves_.size() > first_move && moves_.back().event == step.event && moves_.back().target == target)
        continue;
      moves_.push_back({step.event, target, step.revealed});
      ++alphabet_[step.event];
    }
  } catch (const InputError&) {
    faults_[local] = std::current_exception();
  }
  states_[local] = {states_[local].term, static_cast<std::uint32_t>(moves_.size() - first_move), first_move, true};
  ++explored_;
  // Values that a state adds to the store count as work too, or a process with growing data would seem cheap.
  work_ += 1 + states_[local].moves + (semantics.evaluator().values().words() - stored) / 16;
}

void Component::explore(Semantics& semantics, std::uint64_t work, std::optional<LocalState> urgent) {
  const auto spread = [&](std::deque<LocalState> open, std::uint64_t until) {
    for (; !open.empty() && work_ < until; open.pop_front()) {
      if (states_[open.front()].is_explored) continue;
      semantics.evaluator().budget().poll({{}, explored_});
      expand(semantics, open.front());
      for (const LocalMove& move : moves(open.front())) {
        if (!states_[move.target].is_explored) open.push_back(move.target);
      }
    }
  };
  const std::uint64_t until = work_ + work;
  if (urgent) spread({*urgent}, until - work / 2);
  std::deque<LocalState> open;
  for (LocalState local = 0; local < states_.size(); ++local) {
    if (!states_[local].is_explored) open.push_back(local);
  }
  spread(std::move(open), until);
}

}  // namespace microtome::csp
