// Each kind of slice against its law, on seeded random systems.

#include <gmock/gmock.h>

#include <numeric>
#include <set>

#include "helpers/reaction_systems.hpp"
#include "helpers/seeds.hpp"
#include "rs/check/random_systems.hpp"
#include "rs/explain/backward.hpp"
#include "rs/explain/forward.hpp"
#include "rs/explain/minimal.hpp"
#include "rs/explain/replay.hpp"
#include "rs/model/textbook.hpp"

namespace microtome::testing {
namespace {

using rs::Cause;
using rs::Mark;
using rs::Where;

struct SlicedCase {
  rs::Model model;
  rs::Trace trace;
  Mark mark;
};

SlicedCase random_case(std::uint64_t seed, rs::Step steps, bool levels, std::size_t entities = 4) {
  Random random(seed);
  rs::Model model = random_system(random, {entities, 3 + random.below(10), seed % 3 == 0});
  if (levels) add_levels(model, random);
  rs::Trace trace = trace_of(model, steps, seed);
  const rs::Amount amount{static_cast<rs::EntityId>(random.below(entities)),
                          levels ? 1 + static_cast<rs::Level>(random.below(3)) : 1};
  const Mark mark{trace.length(), rs::fact_in(trace.result(trace.length()), amount)};
  return {std::move(model), std::move(trace), mark};
}

std::vector<Cause> causes_of(const SlicedCase& given, const rs::Explanation& why) {
  std::vector<Cause> causes;
  rs::for_each_cause(given.model, given.trace, why, Budget(),
                     [&](const Cause& cause) { causes.push_back(cause); });
  return causes;
}

/// Every pool over `entities` that agrees with the causes on one set of one step.
std::vector<rs::Pool> pools_that_agree(const rs::Model& model, const std::vector<rs::EntityId>& entities,
                                       const std::vector<Cause>& causes, rs::Step step, Where where) {
  std::vector<rs::Pool> pools{rs::empty_pool(model)};
  const rs::Level highest = rs::is_linear(model) ? 4 : 1;
  for (const rs::EntityId entity : entities) {
    const std::size_t count = pools.size();
    for (std::size_t i = 0; i < count * highest; ++i) {
      pools.push_back(rs::Pool(pools[i % count]));
      pools.back().add(rs::Amount{entity, static_cast<rs::Level>(1 + i / count)});
    }
  }
  for (rs::Pool& pool : pools) where == Where::Result ? rs::hold(model, pool) : rs::withhold(model, pool);
  std::erase_if(pools, [&](const rs::Pool& pool) {
    return std::ranges::any_of(causes, [&](const Cause& cause) {
      return cause.step == step && cause.where == where && !cause.fact.holds_in(pool);
    });
  });
  return pools;
}

/// The promise of `why`, by trying every run.
bool force_mark(const SlicedCase& given, const std::vector<Cause>& causes) {
  // A knock-out or forcing counts only if it is among the causes.
  rs::Model model = given.model;
  model.knocked_out.clear();
  model.forced.clear();
  for (const Cause& cause : causes) {
    if (cause.where == Where::Held)
      (cause.fact.present ? model.forced : model.knocked_out).push_back(cause.fact.entity);
  }
  std::vector<rs::EntityId> all(model.entity_count());
  std::iota(all.begin(), all.end(), 0);
  std::set<rs::State> states;
  for (rs::Pool first : pools_that_agree(model, all, causes, 0, Where::Result)) {
    rs::hold(model, first);
    states.insert({first});
  }
  for (rs::Step step = 0; step < given.mark.step; ++step) {
    std::set<rs::State> next;
    for (rs::Pool context :
         pools_that_agree(model, rs::open_entities(model).members(), causes, step, Where::Context)) {
      rs::withhold(model, context);
      for (const rs::State& state : states) next.insert(rs::textbook::next_state(model, state, context));
    }
    states = std::move(next);
  }
  return std::ranges::all_of(states,
                             [&](const rs::State& state) { return given.mark.fact.holds_in(state.result); });
}

TEST(Why, KeepsItsPromiseOnEveryRun) {
  std::int64_t needed_causes = 0;
  for (std::uint64_t seed = 0; seed < seeds(1200); ++seed) {
    const bool levels = seed % 8 == 1;
    const SlicedCase given = random_case(seed, 1 + seed % (levels ? 3 : 5), levels, levels ? 3 : 4);
    const auto causes = causes_of(given, rs::explain(given.model, given.trace, {given.mark}, Budget()));
    ASSERT_TRUE(force_mark(given, causes)) << "seed " << seed;
    needed_causes += seed % 4 == 0 && !force_mark(given, {}) ? 1 : 0;
  }
  EXPECT_GT(needed_causes, often_enough(100));
}

TEST(Why, MinimalCausesSufficeAndNoneCanGo) {
  std::int64_t dropped = 0;
  for (std::uint64_t seed = 0; seed < seeds(500); ++seed) {
    const SlicedCase given = random_case(seed, 1 + seed % 4, false);
    const rs::Explanation why = rs::explain(given.model, given.trace, {given.mark}, Budget());
    const auto minimal = rs::minimal_causes(given.model, given.trace, why, Budget());
    ASSERT_TRUE(force_mark(given, minimal)) << "seed " << seed;
    for (std::size_t i = 0; i < minimal.size(); ++i) {
      auto fewer = minimal;
      fewer.erase(fewer.begin() + static_cast<std::ptrdiff_t>(i));
      ASSERT_FALSE(force_mark(given, fewer)) << "seed " << seed;
    }
    dropped += std::ssize(causes_of(given, why)) - std::ssize(minimal);
  }
  EXPECT_GT(dropped, often_enough(20));
}

TEST(Slice, KeptReactionsOnKeptEntitiesGiveTheMarks) {
  int sliced = 0;
  for (std::uint64_t seed = 0; seed < 1500; ++seed) {
    const SlicedCase given = random_case(seed, 8, seed % 4 == 1, 6);
    if (!given.mark.fact.present) continue;
    ++sliced;
    const rs::Explanation kept = rs::slice_back(given.model, given.trace, {given.mark}, Budget());
    rs::State state{rs::empty_pool(given.model)};
    const auto replay_step = [&](const rs::KeptStep& step, std::span<const rs::ReactionId> fired,
                                 auto /*pending*/) {
      rs::Pool context = rs::empty_pool(given.model);
      rs::Pool result = context;
      for (const rs::Amount amount : step.context.amounts(true)) context.add(amount);
      for (const rs::Amount amount : step.result.amounts(true)) {
        ASSERT_TRUE(step.step == 0 || state.result.has(amount)) << "seed " << seed;
        result.add(amount);
      }
      rs::Model part = given.model;
      part.reactions.clear();
      for (const rs::ReactionId id : fired) part.reactions.push_back(given.model.reactions[id]);
      state = rs::textbook::next_state(part, {result, state.pending}, context);
    };
    rs::for_each_kept_step(given.model, given.trace, kept, Budget(), replay_step);
  }
  EXPECT_GT(sliced, 300);
}

TEST(Slice, IsAlgorithmOneOnPlainSystems) {
  for (std::uint64_t seed = 1; seed < 900; seed += 3) {
    const SlicedCase given = random_case(seed, 8, false, 6);
    if (!given.mark.fact.present || !given.model.forced.empty()) continue;
    const rs::Explanation kept = rs::slice_back(given.model, given.trace, {given.mark}, Budget());
    rs::StepReader reader(given.model, given.trace, kept);
    std::set<rs::EntityId> marked{given.mark.fact.entity};
    for (rs::Step step = given.mark.step; step-- > 0;) {
      const rs::Pool result = given.trace.result(step);
      std::vector<rs::ReactionId> fired =
          rs::textbook::enabled_reactions(given.model, united(result, given.trace.context(step)));
      std::erase_if(fired, [&](rs::ReactionId id) {
        return std::ranges::none_of(given.model.reactions[id].products,
                                    [&](const rs::Term& term) { return marked.contains(term.entity); });
      });
      marked.clear();
      for (const rs::ReactionId id : fired) {
        for (const rs::Term& term : given.model.reactions[id].reactants) {
          if (result.contains(term.entity)) marked.insert(term.entity);
        }
      }
      ASSERT_EQ(reader.read(step).result.amounts(true).size(), marked.size()) << "seed " << seed;
      ASSERT_EQ(reader.fired(), fired) << "seed " << seed;
    }
  }
}

TEST(ForwardSlice, HoldsAllThatChangesWithItsSource) {
  int changes = 0;
  for (std::uint64_t seed = 0; seed < 1500; ++seed) {
    const SlicedCase given = random_case(seed, 7, seed % 4 == 1, 6);
    const rs::EntityId entity = given.mark.fact.entity;
    rs::State start{given.trace.result(0)};
    const Mark source{0, rs::fact_in(start.result, {entity})};
    const rs::Explanation forward =
        rs::slice_forward(given.model, given.trace, {source}, given.trace.length(), Budget());
    source.fact.present ? start.result.remove(entity) : start.result.add(rs::Amount{entity});
    std::vector<rs::Pool> contexts;
    for (rs::Step step = 0; step < given.trace.length(); ++step) contexts.push_back(given.trace.context(step));
    const rs::Trace other = rs::replay(given.model, start, contexts);
    for (const Mark& fact : rs::all_facts(given.model, given.trace, 1, given.trace.length(), Budget())) {
      if (other.result(fact.step).level(fact.fact.entity) == given.trace.result(fact.step).level(fact.fact.entity))
        continue;
      ++changes;
      ASSERT_TRUE(std::ranges::binary_search(forward.marks, fact)) << "seed " << seed;
    }
  }
  EXPECT_GT(changes, 500);
}

TEST(Replay, RefusesADamagedExplanation) {
  const rs::Model model = model_of("a -> b | stop\nb -> c\nz -> stop\ninit a");
  const rs::Trace trace = trace_of(model, 2);
  for (const Mark& mark : {Mark{2, {3, 1, true}}, Mark{2, {2, 1, false}}}) {
    const rs::Explanation why = rs::explain(model, trace, {mark}, Budget());
    rs::Explanation without_conditions = why;
    for (rs::Reason& reason : without_conditions.reasons) reason.conditions.clear();
    EXPECT_THROW(rs::replay(model, trace, without_conditions, Budget()), InternalError);
    rs::Explanation without_reasons = why;
    without_reasons.layers = {};
    EXPECT_THROW(rs::replay(model, trace, without_reasons, Budget()), InternalError);
  }
}

}  // namespace
}  // namespace microtome::testing
