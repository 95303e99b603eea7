// The order of the levels can make a diagram exponentially smaller. Three guesses are scored by the total span of
// the events: the order as written, a greedy sweep in the manner of Sloan's profile reduction, and each of these
// after FORCE (Aloul, Markov and Sakallah). Single components are then moved while that helps.

#include "engine/mdd/order.hpp"

#include <algorithm>
#include <functional>
#include <numeric>
#include <queue>
#include <tuple>

#include "engine/mdd/state_space.hpp"
#include "support/sorted.hpp"

namespace microtome::mdd {
namespace {

using Order = std::vector<ComponentId>;

constexpr int force_rounds = 30;
/// Scoring an order reads each part of each event once. Moving single components stops after this many readings.
constexpr std::uint64_t most_readings = 20'000'000;

std::vector<std::size_t> positions_in(const Order& order) {
  std::vector<std::size_t> positions(order.size());
  for (std::size_t i = 0; i < order.size(); ++i) positions[order[i]] = i;
  return positions;
}

/// Moves one component at a time to a place where `improves` accepts the order, until none does or `may_go_on`
/// fails.
void move_components(Order& order, const std::function<bool(const Order&)>& improves,
                     const std::function<bool()>& may_go_on) {
  for (bool moved = true; std::exchange(moved, false);) {
    for (const ComponentId component : Order(order)) {
      for (std::size_t place = 0; place < order.size(); ++place) {
        if (!may_go_on()) return;
        if (order[place] == component) continue;
        Order changed = order;
        std::erase(changed, component);
        changed.insert(changed.begin() + static_cast<std::ptrdiff_t>(place), component);
        if (!improves(changed)) continue;
        order = std::move(changed);
        moved = true;
      }
    }
  }
}

/// Which components share events.
class Couplings {
 public:
  Couplings(std::size_t components, const std::vector<Event>& events) : groups_of_(components) {
    for (const Event& event : events) groups_.push_back(support_of(event));
    sort_unique(groups_);
    for (std::size_t group = 0; group < groups_.size(); ++group) {
      size_ += groups_[group].size();
      for (const ComponentId component : groups_[group]) groups_of_[component].push_back(group);
    }
  }

  std::size_t size() const { return size_ + groups_of_.size(); }

  /// The sum of the events' spans, and the sum of their top levels.
  std::pair<std::uint64_t, std::uint64_t> cost(const Order& order) const {
    const std::vector<std::size_t> positions = positions_in(order);
    std::pair<std::uint64_t, std::uint64_t> sums;
    for (const std::vector<ComponentId>& group : groups_) {
      std::size_t first = order.size();
      std::size_t last = 0;
      for (const ComponentId component : group) {
        first = std::min(first, positions[component]);
        last = std::max(last, positions[component]);
      }
      sums.first += last - first;
      sums.second += order.size() - first;
    }
    return sums;
  }

  /// Each next component is the one that finishes most of the events that are begun and begins fewest others.
  Order sweep(ComponentId start) const {
    std::vector<std::size_t> placed_of_group(groups_.size());
    std::vector<std::int64_t> gain(groups_of_.size());
    std::vector<bool> is_placed(groups_of_.size());
    for (ComponentId component = 0; component < gain.size(); ++component) {
      for (const std::size_t group : groups_of_[component]) gain[component] -= groups_[group].size() > 1 ? 1 : 0;
    }
    // Among equals the latest neighbour goes first, so that a ring is followed round and not folded.
    std::priority_queue<std::tuple<std::int64_t, std::size_t, ComponentId>> frontier;
    Order order;
    const auto place = [&](ComponentId component) {
      is_placed[component] = true;
      order.push_back(component);
      for (const std::size_t group : groups_of_[component]) {
        const std::size_t placed = ++placed_of_group[group];
        const int bonus = static_cast<int>(placed == 1) + static_cast<int>(placed + 1 == groups_[group].size());
        if (bonus == 0) continue;
        for (const ComponentId other : groups_[group]) {
          if (!is_placed[other]) frontier.emplace(gain[other] += bonus, order.size(), other);
        }
      }
    };
    for (std::size_t i = 0; i < gain.size(); ++i) {
      if (const auto seed = static_cast<ComponentId>((start + i) % gain.size()); !is_placed[seed]) place(seed);
      while (!frontier.empty()) {
        const ComponentId next = std::get<2>(frontier.top());
        frontier.pop();
        if (!is_placed[next]) place(next);
      }
    }
    return order;
  }

  /// Moves each component to the mean of the centres of its events.
  Order forced(Order order) const {
    const std::vector<std::size_t> positions = positions_in(order);
    std::vector<double> pull(order.size());
    for (const std::vector<ComponentId>& group : groups_) {
      double centre = 0;
      for (const ComponentId component : group) centre += static_cast<double>(positions[component]);
      for (const ComponentId component : group) {
        pull[component] += centre / static_cast<double>(group.size() * groups_of_[component].size());
      }
    }
    std::ranges::stable_sort(order, {}, [&](ComponentId component) { return pull[component]; });
    return order;
  }

 private:
  std::vector<std::vector<ComponentId>> groups_;
  std::vector<std::vector<std::size_t>> groups_of_;
  std::size_t size_ = 0;
};

}  // namespace

Order level_order(std::size_t components, const std::vector<Event>& events, const Budget& budget) {
  Order best(components);
  std::iota(best.begin(), best.end(), 0);
  if (components < 2) return best;
  const Couplings couplings(components, events);
  auto least = couplings.cost(best);
  const auto improves = [&](const Order& order) {
    const auto cost = couplings.cost(order);
    return cost < least && (least = cost, true);
  };
  const Order swept = couplings.sweep(0);
  for (Order order : {Order(best), swept, couplings.sweep(swept.back())}) {
    for (int round = 0; round < force_rounds; ++round) {
      budget.check();
      if (improves(order)) best = order;
      if (const Order upturned(order.rbegin(), order.rend()); improves(upturned)) best = upturned;
      Order next = couplings.forced(order);
      if (next == order) break;
      order = std::move(next);
    }
  }
  std::uint64_t readings = 0;
  if (components * components * couplings.size() <= most_readings) {
    move_components(best, improves, [&] { return (readings += couplings.size()) < most_readings; });
  }
  const Order upturned(best.rbegin(), best.rend());
  return improves(upturned) ? upturned : best;
}

Order level_order_by_trial(ComponentNetwork& model, std::uint64_t allowance, const Budget& budget) {
  Order best = level_order(model.initial_states().size(), model.events(), budget);
  std::uint64_t least = allowance / 16;
  std::uint64_t spent = 0;
  const auto improves = [&](const Order& order) {
    try {
      StateSpace space(model, budget, {.order = order, .allowance = least});
      space.reachable();
      spent += space.effort() + 1000;
      return space.effort() < least && (least = space.effort(), true);
    } catch (const engine::OutOfEffort&) {
      spent += least + 1000;
      return false;
    }
  };
  bool is_finished = improves(best);
  if (const Order upturned(best.rbegin(), best.rend()); improves(upturned)) {
    best = upturned;
    is_finished = true;
  }
  if (is_finished) move_components(best, improves, [&] { return spent < allowance; });
  return best;
}

}  // namespace microtome::mdd
