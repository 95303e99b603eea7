// Saturation against plain search, on seeded random networks.

#include <gmock/gmock.h>

#include <map>
#include <numeric>
#include <set>

#include "engine/mdd/order.hpp"
#include "engine/mdd/state_space.hpp"
#include "support/random.hpp"
#include "support/sorted.hpp"

namespace microtome::testing {
namespace {

using LocalStates = std::vector<mdd::LocalState>;
using ListedStates = std::set<mdd::State>;

/// Components 0 and 1 have two states, so that guards can read them.
class RandomComponents : public mdd::ComponentNetwork {
 public:
  explicit RandomComponents(std::uint64_t seed) {
    Random random(seed);
    for (mdd::EventId id = 0; id < 10; ++id) {
      mdd::Event& event = events_.emplace_back(mdd::Event{.silent = seed % 2 == 0 && random.chance(0.4)});
      std::vector<mdd::ComponentId> touched(1 + random.below(3));
      for (mdd::ComponentId& component : touched) component = random.below(size);
      sort_unique(touched);
      if (touched.back() < 2)
        event.guard = logic::binary(logic::Op::Or, logic::atom(random.below(2)),
                                    logic::negation(logic::atom(random.below(2))));
      for (const mdd::ComponentId component : touched) {
        event.parts.push_back({component, id});
        const std::uint64_t states = component < 2 ? 2 : 4;
        for (mdd::LocalState from = 0; from < states; ++from) {
          LocalStates& targets = moves_[{{component, id}, from}];
          for (std::uint64_t left = (random.below(6) + 1) / 3; left > 0; --left)
            targets.push_back(random.below(states));
          sort_unique(targets);
        }
      }
    }
  }

  static constexpr std::size_t size = 6;
  std::vector<LocalStates> initial_states() override { return {size, {0}}; }
  const std::vector<mdd::Event>& events() override { return events_; }
  LocalStates moves(mdd::Part part, mdd::LocalState from) override { return moves_.at({part, from}); }

  std::vector<mdd::State> after(const mdd::State& state, const mdd::Event& event) {
    if (!logic::evaluate(event.guard, [&](logic::AtomId atom) { return state[atom] == 1; })) return {};
    std::vector<mdd::State> states{state};
    for (const mdd::Part part : event.parts) {
      for (mdd::State partial : std::exchange(states, {})) {
        for (const mdd::LocalState to : moves(part, state[part.component])) {
          partial[part.component] = to;
          states.push_back(partial);
        }
      }
    }
    return states;
  }

  /// By state: the fewest visible steps, and then the fewest silent ones.
  std::map<mdd::State, std::pair<int, int>> distances(const mdd::State& start,
                                                      const std::function<bool(const mdd::State&)>& allowed = {}) {
    std::map<mdd::State, std::pair<int, int>> settled;
    for (std::set<std::pair<std::pair<int, int>, mdd::State>> open{{{}, start}}; !open.empty();) {
      const auto [distance, state] = open.extract(open.begin()).value();
      if ((allowed && !allowed(state)) || !settled.emplace(state, distance).second) continue;
      for (const mdd::Event& event : events_) {
        for (const mdd::State& next : after(state, event))
          open.insert({{distance.first + !event.silent, distance.second + event.silent}, next});
      }
    }
    return settled;
  }

 private:
  std::vector<mdd::Event> events_;
  std::map<std::pair<mdd::Part, mdd::LocalState>, LocalStates> moves_;
};

ListedStates members(mdd::StateSpace& space, const mdd::StateSet& states) {
  const std::vector<mdd::State> all = space.list(states, SIZE_MAX);
  return {all.begin(), all.end()};
}

template <class Map>
ListedStates keys_of(const Map& map) {
  ListedStates keys;
  for (const auto& entry : map) keys.insert(entry.first);
  return keys;
}

/// Garbage is collected after every few operations.
constexpr std::uint64_t tiny_heap = 500;

TEST(Saturation, EqualsPlainSearchWhileCollectingGarbage) {
  const Budget budget;
  const mdd::State start(RandomComponents::size);
  std::size_t collections = 0;
  for (std::uint64_t seed = 0; seed < 60; ++seed) {
    SCOPED_TRACE(seed);
    RandomComponents network(seed);
    mdd::StateSpace space(network, budget, {.bytes_between_collections = tiny_heap});
    const ListedStates reachable = keys_of(network.distances(start));
    ASSERT_EQ(members(space, space.reachable()), reachable);
    ASSERT_EQ(space.reachable_breadth_first(), space.reachable());
    ASSERT_EQ(space.count(space.reachable()), std::to_string(reachable.size()));

    ListedStates stopped;
    std::size_t steps = 0;
    for (const mdd::State& state : reachable) {
      const std::size_t before = steps;
      for (const mdd::Event& event : network.events()) steps += network.after(state, event).size();
      if (steps == before) stopped.insert(state);
    }
    ASSERT_EQ(members(space, space.disabling(space.reachable(), space.all_events())), stopped);
    ASSERT_EQ(space.count_steps(space.reachable(), space.all_events()), std::to_string(steps));

    const mdd::StateSet within =
        space.where(space.reachable(), {5, 2}, [](auto locals) { return locals[0] + 2 * locals[1] != 3; });
    ASSERT_EQ(
        members(space, space.steps(space.all_events(), mdd::Direction::Forward)->closure(space.initial(), within)),
        keys_of(network.distances(start, [](const mdd::State& state) { return state[5] + 2 * state[2] != 3; })));
    collections += space.collections();
  }
  EXPECT_GT(collections, 100);
}

TEST(Saturation, FindsShortestRunsWithinAConstraint) {
  const Budget budget;
  const mdd::State start(RandomComponents::size);
  for (std::uint64_t seed = 100; seed < 160; ++seed) {
    SCOPED_TRACE(seed);
    RandomComponents network(seed);
    mdd::StateSpace space(network, budget, {.bytes_between_collections = tiny_heap});
    const auto distances = network.distances(start, [](const mdd::State& state) { return state[3] != 2; });
    const auto& [goal, distance] = *distances.rbegin();
    const mdd::Run run = space.shortest_run(
        start, space.only(goal), space.where(space.reachable(), {3}, [](auto locals) { return locals[0] != 2; }));
    std::pair<int, int> length;
    for (std::size_t i = 0; i < run.events.size(); ++i) {
      ASSERT_THAT(network.after(run.states[i], network.events()[run.events[i]]),
                  ::testing::Contains(run.states[i + 1]));
      ++(network.events()[run.events[i]].silent ? length.second : length.first);
    }
    ASSERT_EQ(run.states.front(), start);
    ASSERT_EQ(run.states.back(), goal);
    ASSERT_EQ(length, distance);
  }
}

TEST(Saturation, OrdersAShuffledRingAlongTheRing) {
  constexpr std::size_t size = 500;
  std::vector<mdd::ComponentId> ring(size);
  std::iota(ring.begin(), ring.end(), 0);
  Random random(1);
  for (std::size_t i = size; i > 1; --i) std::swap(ring[i - 1], ring[random.below(i)]);
  std::vector<mdd::Event> events;
  for (std::size_t i = 0; i < size; ++i) events.push_back({.parts = {{ring[i]}, {ring[(i + 1) % size]}}});
  std::vector<int> place(size);
  for (int i = 0; const mdd::ComponentId component : mdd::order_by_spans(size, events, Budget()))
    place[component] = i++;
  int spans = 0;
  for (const mdd::Event& event : events)
    spans += std::abs(place[event.parts[0].component] - place[event.parts[1].component]);
  EXPECT_EQ(spans, 2 * (size - 1));
}

}  // namespace
}  // namespace microtome::testing
