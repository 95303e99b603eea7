// Each engine of the long run against enumeration, on seeded random networks.

#include <gmock/gmock.h>

#include <numeric>

#include "boolean/attractors/oscillation.hpp"
#include "boolean/attractors/reachable.hpp"
#include "boolean/control/interventions.hpp"
#include "boolean/enumeration.hpp"
#include "boolean/model/wiring.hpp"
#include "boolean/traps/minimal.hpp"
#include "boolean/traps/permissive.hpp"
#include "helpers/reaction_systems.hpp"
#include "helpers/seeds.hpp"

namespace microtome::testing {
namespace {

using boolean::Attractor;
using boolean::AttractorSearch;
using boolean::Fact;
using boolean::Space;
using boolean::Value;
using rs::Update;
using States = Enumeration::States;

constexpr std::array all_updates{Update::Synchronous, Update::Asynchronous, Update::MostPermissive};

struct SmallNetwork {
  SmallNetwork(std::uint64_t seed, unsigned nodes)
      : text(random_network_text(seed, nodes)),
        model(model_of(text, "random.bnet")),
        network(boolean::network_of(model, Budget())),
        plain(model) {}

  std::string text;
  rs::Model model;
  boolean::Network network;
  Enumeration plain;
};

Enumeration::Spaces spaces_of(const std::vector<Attractor>& attractors) {
  Enumeration::Spaces spaces;
  for (const Attractor& attractor : attractors) spaces.insert(attractor.space);
  return spaces;
}

std::vector<States> attractors_reached(const Enumeration& plain, const States& starts, Update update) {
  States reached;
  for (const unsigned start : starts) reached.merge(plain.reachable(start, update));
  std::vector<States> attractors = plain.attractors(update);
  std::erase_if(attractors, [&](const States& states) { return !reached.contains(*states.begin()); });
  return attractors;
}

TEST(LongRun, AttractorsAreListedAndCountedAsEnumerationHasThem) {
  const Budget budget;
  std::int64_t unlike_trap_spaces = 0;
  for (std::uint64_t seed = 0; seed < seeds(1500); ++seed) {
    SmallNetwork small(seed, 3 + seed % 5);
    SCOPED_TRACE(small.text);
    std::vector<Enumeration::Spaces> by_update;
    for (const Update update : all_updates) {
      const Enumeration::Spaces& expected =
          by_update.emplace_back(small.plain.spans(small.plain.attractors(update)));
      AttractorSearch search(small.network, update, {0, 2}, budget);
      ASSERT_EQ(spaces_of(all_attractors(search, small.network.rules, 1000)), expected)
          << static_cast<int>(update);
      std::vector<Attractor> others;
      search.for_each_other_attractor(
          small.network.rules, [&](const Attractor& one) { return !others.emplace_back(one).space.empty(); },
          true);
      const auto fixed =
          std::ranges::count_if(expected, [](const Space& space) { return Attractor{space}.is_fixed_point(); });
      ASSERT_EQ(others.size(), expected.size() - fixed);

      const boolean::Tally tally = search.tally(small.network.rules);
      ASSERT_EQ(total_of(tally).all, expected.size());
      ASSERT_EQ(total_of(tally).fixed, fixed);
      for (const auto& [values, count] : tally) {
        const auto has_values = [&values = values](const Space& space) {
          return space[0] == values[0] && space[2] == values[1];
        };
        ASSERT_EQ(count.all, std::ranges::count_if(expected, has_values));
      }
      ASSERT_EQ(total_of(AttractorSearch(small.network, std::nullopt, {}, budget).tally(small.network.rules)).all,
                fixed);
    }
    unlike_trap_spaces += by_update[1] != by_update[2] ? 1 : 0;
  }
  EXPECT_GT(unlike_trap_spaces, often_enough(10));
}

TEST(LongRun, BothSearchesFindTheSameMinimalTrapSpaces) {
  const Budget budget;
  for (std::uint64_t seed = 0; seed < seeds(600); ++seed) {
    boolean::Network network =
        boolean::network_of(model_of(random_network_text(seed, 4 + seed % 25), "random.bnet"), budget);
    boolean::Reducer reducer(network.functions, network.size());
    const boolean::Subnetwork whole = boolean::whole_network(network.rules);
    ASSERT_THAT(minimal_trap_spaces_by_sat(network.functions, whole, budget),
                ::testing::UnorderedElementsAreArray(minimal_trap_spaces(reducer, whole, budget)))
        << seed;
  }
}

TEST(LongRun, WhatAStartReachesIsAsEnumerationHasIt) {
  const Budget budget;
  for (std::uint64_t seed = 0; seed < seeds(500); ++seed) {
    SmallNetwork small(seed, 3 + seed % 4);
    SCOPED_TRACE(small.text);
    const auto first = static_cast<unsigned>(Random(seed).below(1U << small.plain.size()));
    const Space start = small.plain.span_of({first});
    for (const Update update : all_updates) {
      AttractorSearch search(small.network, update, {}, budget);
      ASSERT_EQ(spaces_of(reachable_attractors(search, small.network.rules, {start, {start}})),
                small.plain.spans(attractors_reached(small.plain, {first}, update)));
    }
    const States reached = small.plain.reachable(first, Update::MostPermissive);
    for (unsigned state = 0; state < 1U << small.plain.size(); ++state) {
      for (const unsigned open : {0U, 5U}) {
        const Space goal = small.plain.span_of({state, state ^ open});
        ASSERT_EQ(
            boolean::permissive_way(small.network.functions, small.network.rules, start, boolean::facts_in(goal))
                .has_value(),
            std::ranges::any_of(small.plain.states_in(goal), [&](unsigned one) { return reached.contains(one); }));
      }
    }
  }
}

TEST(LongRun, MechanismsAreTheLargestTrapSpacesThatHoldTheFact) {
  const Budget budget;
  std::int64_t with_loops = 0;
  for (std::uint64_t seed = 0; seed < seeds(800); ++seed) {
    SmallNetwork small(seed, 3 + seed % 5);
    SCOPED_TRACE(small.text);
    const Fact fact{1, seed % 2 == 0};
    std::vector<boolean::Facts> holding;
    for (const Space& space : small.plain.trap_spaces()) {
      if (space[fact.node] == boolean::value_of(fact.on)) holding.push_back(boolean::facts_in(space));
    }
    std::vector<boolean::Facts> expected = holding;
    std::erase_if(expected, [&](const boolean::Facts& facts) {
      return std::ranges::any_of(holding, [&](const boolean::Facts& other) {
        return other != facts && std::ranges::includes(facts, other);
      });
    });
    const boolean::Function goal = small.network.functions.decide(fact.node, fact.on ? 0 : 1, fact.on ? 1 : 0);
    std::vector<boolean::Facts> found;
    for (const boolean::Mechanism& mechanism :
         find_mechanisms(small.network, small.network.rules, goal, 1000, budget).found) {
      std::ranges::sort(found.emplace_back(mechanism.all()));
      with_loops += mechanism.loops.empty() ? 0 : 1;
      Space known = boolean::space_of(mechanism.all(), small.plain.size());
      for (const Fact link : mechanism.chain) known[link.node] = Value::Free;
      for (const Fact link : mechanism.chain) {
        for (const unsigned state : small.plain.states_in(known))
          ASSERT_EQ(small.plain.next(state) >> link.node & 1, link.on ? 1U : 0U);
        known[link.node] = boolean::value_of(link.on);
      }
    }
    ASSERT_THAT(found, ::testing::UnorderedElementsAreArray(expected));
    if (expected.empty()) continue;
    ASSERT_EQ(find_mechanisms(small.network, small.network.rules, goal, 1, budget).found[0].all().size(),
              std::ranges::min(expected, {}, &boolean::Facts::size).size());
  }
  EXPECT_GT(with_loops, often_enough(100));
}

TEST(LongRun, AnAsynchronousOscillationLiesBehindANegativeLoop) {
  const Budget budget;
  std::int64_t found = 0;
  for (std::uint64_t seed = 0; seed < seeds(600); ++seed) {
    const SmallNetwork small(seed, 3 + seed % 5);
    const Update update = all_updates[seed / 5 % 3];
    const auto oscillation = find_oscillation(small.network, small.network.rules, 1, update, budget);
    ASSERT_EQ(oscillation.has_value(),
              std::ranges::any_of(small.plain.spans(small.plain.attractors(update)),
                                  [](const Space& space) { return space[1] == Value::Free; }))
        << small.text;
    if (!oscillation) continue;
    ++found;
    ASSERT_TRUE(oscillation->is_negative || update == Update::Synchronous) << small.text;
    ASSERT_EQ(
        std::ranges::count(oscillation->loop, boolean::Sign::Negative, &boolean::Oscillation::Link::sign) % 2 == 1,
        oscillation->is_negative);
    ASSERT_EQ(oscillation->loop.front().from, oscillation->loop.back().to);
    ASSERT_EQ((oscillation->chain.empty() ? oscillation->loop : oscillation->chain).back().to, 1U);
  }
  EXPECT_GT(found, often_enough(100));
}

TEST(LongRun, TheWiringHasTheRegulatorsThatHaveAnEffect) {
  for (std::uint64_t seed = 0; seed < seeds(300); ++seed) {
    const SmallNetwork small(seed, 5);
    std::map<std::pair<unsigned, unsigned>, int> expected;
    for (unsigned state = 0; state < 32; ++state) {
      for (unsigned from = 0; from < 5; ++from) {
        const unsigned with = small.plain.next(state | 1U << from);
        for (unsigned to = 0; to < 5; ++to) {
          if (((with ^ small.plain.next(state)) >> to & 1) != 0)
            expected[{from, to}] |= (with >> to & 1) != 0 ? 1 : 2;
        }
      }
    }
    std::map<std::pair<unsigned, unsigned>, int> found;
    for (const auto& edge : boolean::wiring_of(small.model, Budget()).edges)
      found[{edge.from, edge.to}] = static_cast<int>(edge.sign);
    ASSERT_EQ(found, expected) << small.text;
  }
}

/// The goal is that node 0 is on.
bool works_by_enumeration(const Enumeration& plain, const boolean::ControlQuery& query,
                          const boolean::LeverSet& set, std::optional<unsigned> start) {
  Enumeration changed = plain;
  boolean::Facts held;
  for (const std::uint64_t place : set) {
    const boolean::Lever& lever = query.levers[place];
    if (lever.held.empty()) changed.block(lever.sources[0], lever.targets[0]);
    held.insert(held.end(), lever.held.begin(), lever.held.end());
  }
  if (held.size() == 2 && held[0].node == held[1].node) return false;
  for (const Fact fact : held) {
    changed.hold(fact);
    if (start) *start = (*start & ~(1U << fact.node)) | (fact.on ? 1U << fact.node : 0);
  }
  std::vector<States> ends =
      start ? attractors_reached(changed, {*start}, query.update) : changed.attractors(query.update);
  if (query.is_temporary) {
    States states;
    for (States& attractor : ends) states.merge(attractor);
    ends = attractors_reached(plain, states, query.update);
  }
  return std::ranges::all_of(ends, [&](const States& states) { return plain.span_of(states)[0] == Value::On; });
}

TEST(LongRun, ControlFindsExactlyTheMinimalSets) {
  const Budget budget;
  std::int64_t found = 0;
  for (std::uint64_t seed = 0; seed < seeds(360); ++seed) {
    SmallNetwork small(seed, 5);
    SCOPED_TRACE(small.text);
    boolean::ControlQuery query{.update = all_updates[seed / 4 % 3], .most_levers = 2, .all_sizes = true};
    // Under the other updates, a temporary change is undone in a whole subspace, which asks a little more.
    query.is_temporary = query.update == Update::Synchronous && seed % 8 >= 4;
    query.observer = add_observer(small.network, small.network.functions.literal(0));
    const std::optional<unsigned> start = seed % 2 == 0 ? std::nullopt : std::optional<unsigned>(seed / 2 % 32);
    if (start) {
      Space first = small.plain.span_of({*start});
      first.push_back(Value::Off);
      query.starts = {{first, {first}}};
    }
    for (boolean::Node node = 1; node < 5; ++node) {
      for (const bool on : {false, true}) query.levers.push_back({{{node, on}}});
      query.levers.push_back({.sources = {node}, .targets = {node - 1}});
    }
    std::vector<boolean::LeverSet> sets{{}};
    for (std::uint64_t one = 0; one < query.levers.size(); ++one) sets.push_back({one});
    for (std::uint64_t one = 0; one < query.levers.size(); ++one) {
      for (std::uint64_t other = one + 1; other < query.levers.size(); ++other) sets.push_back({one, other});
    }
    std::vector<boolean::LeverSet> expected;
    for (const boolean::LeverSet& set : sets) {
      const auto is_inside = [&](const boolean::LeverSet& known) { return std::ranges::includes(set, known); };
      if (std::ranges::none_of(expected, is_inside) && works_by_enumeration(small.plain, query, set, start))
        expected.push_back(set);
    }
    boolean::ControlSearch search(small.network, query, budget);
    std::vector<std::size_t> items(search.item_count());
    std::iota(items.begin(), items.end(), 0);
    ASSERT_EQ(search.answer_of(search.run(items)).sets, expected) << seed;
    for (const boolean::LeverSet& set : expected) {
      const bool has_mechanism = search.account_of(set).mechanism.has_value();
      ASSERT_TRUE(has_mechanism || query.update != Update::MostPermissive);
    }
    found += std::ssize(expected);
  }
  EXPECT_GT(found, often_enough(300));
}

}  // namespace
}  // namespace microtome::testing
