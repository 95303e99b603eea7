// Learnt invariants, against all the states that a small system reaches.

#include "helpers/commands.hpp"
#include "helpers/reaction_systems.hpp"
#include "helpers/seeds.hpp"
#include "rs/formats/phrases.hpp"
#include "rs/invariants/learn.hpp"
#include "rs/model/notation.hpp"
#include "rs/model/textbook.hpp"

namespace microtome::testing {
namespace {

constexpr unsigned entity_count = 7;

/// The context may supply e0 and e1 at any step.
rs::Model open_system(std::uint64_t seed) {
  Random random(seed);
  std::string text = "entities e0, e1, e2, e3, e4, e5, e6\nenvironment rec X. any{e0, e1}.X\n";
  for (int i = 0; i < 8; ++i) {
    const std::uint64_t first = random.below(entity_count);
    text += fmt::format("e{}{} -> e{} | e{}\n", first,
                        random.chance(0.4) ? fmt::format(" + e{}", (first + 3) % entity_count) : "",
                        2 + random.below(entity_count - 2), (first + 1 + random.below(2)) % entity_count);
  }
  return model_of(text);
}

/// Bit i is entity i.
std::set<unsigned> reachable_results(const rs::Model& model) {
  std::set<unsigned> met{0};
  for (std::vector<rs::State> waiting{rs::initial_state(model)}; !waiting.empty();) {
    const rs::State state = waiting.back();
    waiting.pop_back();
    for (const std::vector<rs::Amount>& context :
         std::vector<std::vector<rs::Amount>>{{}, {{0}}, {{1}}, {{0}, {1}}}) {
      const rs::State next = rs::textbook::next_state(model, state, rs::pool_with(rs::empty_pool(model), context));
      if (met.insert(next.result.bits()[0]).second) waiting.push_back(next);
    }
  }
  return met;
}

bool satisfies(unsigned state, const rs::Clause& clause) {
  return std::ranges::any_of(clause,
                             [&](rs::Presence part) { return ((state >> part.entity & 1) != 0) == part.present; });
}

std::set<unsigned> states_allowed_by(const std::vector<rs::Invariant>& invariants,
                                     std::size_t skipped = SIZE_MAX) {
  std::set<unsigned> states;
  for (unsigned state = 0; state < 1U << entity_count; ++state) {
    bool is_allowed = true;
    for (std::size_t i = 0; i < invariants.size(); ++i) {
      for (const rs::Clause& clause : invariants[i].claim.clauses())
        is_allowed = is_allowed && (i == skipped || satisfies(state, clause));
    }
    if (is_allowed) states.insert(state);
  }
  return states;
}

/// Calls `visit` with each clause of up to `parts` more parts over the entities from `first` on.
void for_each_clause(rs::Clause clause, unsigned first, std::size_t parts,
                     const std::function<void(const rs::Clause&)>& visit) {
  if (!clause.empty()) visit(clause);
  for (unsigned code = 2 * first; parts > 0 && code < 2 * entity_count; ++code) {
    clause.push_back({code / 2, code % 2 == 0});
    for_each_clause(clause, code / 2 + 1, parts - 1, visit);
    clause.pop_back();
  }
}

TEST(Invariants, AreTrueAndCompleteAndNoneIsRedundant) {
  std::size_t refuted = 0;
  for (std::uint64_t seed = 0; seed < seeds(100); ++seed) {
    SCOPED_TRACE(seed);
    rs::Model model = open_system(seed);
    // With one run to learn from, the checker has guesses to refute.
    const rs::InvariantQuery query{
        .entities = {0, 1, 2, 3, 4, 5, 6}, .most_parts = 1 + seed % 3, .runs = 1, .steps = 2, .seed = seed};
    const rs::LearntInvariants learnt = rs::learn_invariants(model, query, Budget::unlimited());
    refuted += learnt.refuted;
    const std::set<unsigned> reached = reachable_results(model);
    const std::set<unsigned> allowed = states_allowed_by(learnt.invariants);
    ASSERT_TRUE(std::ranges::includes(allowed, reached));
    for_each_clause({}, 0, query.most_parts, [&](const rs::Clause& clause) {
      const auto holds = [&](unsigned state) { return satisfies(state, clause); };
      EXPECT_EQ(std::ranges::all_of(reached, holds), std::ranges::all_of(allowed, holds));
    });
    for (std::size_t i = 0; i < learnt.invariants.size(); ++i) {
      const rs::Claim& claim = learnt.invariants[i].claim;
      EXPECT_EQ(learnt.invariants[i].verdict, Verdict::Holds);
      EXPECT_NE(states_allowed_by(learnt.invariants, i), allowed);
      const std::string sentence = rs::sentence_of(claim, model);
      const logic::Formula read = rs::read_property(model, Source("sentence", sentence));
      const logic::Formula formula = rs::formula_of(claim, model);
      EXPECT_EQ(rs::written_formula(model, read), rs::written_formula(model, formula)) << sentence;
    }
  }
  EXPECT_GT(refuted, static_cast<std::size_t>(often_enough(100)));
}

using InvariantsCommand = CommandTest;

TEST_F(InvariantsCommand, PrintsPropertiesThatCanBePasted) {
  EXPECT_THAT(microtome("invariants examples/crossing.rxs").out,
              ::testing::HasSubstr("# grant-east and grant-west are never present together\nproperty"));
  const Outcome pasted = sandbox_.shell(
      "(grep -v ^property examples/crossing.rxs; microtome invariants examples/crossing.rxs | grep -E "
      "'^(#|property)') > m.rxs; microtome check m.rxs");
  EXPECT_EQ(pasted.exit, 0) << pasted.err;
  EXPECT_THAT(pasted.out, ::testing::HasSubstr("7 properties: 7 hold"));
}

TEST_F(InvariantsCommand, ANetworksInputsAreFree) {
  write("m.bnet", "targets, factors\nx, a\ny, x & !b\n");
  EXPECT_THAT(prose("invariants m.bnet"),
              ::testing::AllOf(::testing::HasSubstr("AG (y -> x)"), ::testing::HasSubstr("AG !(y & b)")));
  EXPECT_THAT(prose("invariants m.bnet --set a=0"), ::testing::HasSubstr("x and y are never present"));
}

}  // namespace
}  // namespace microtome::testing
