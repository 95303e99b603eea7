#include <gmock/gmock.h>
#include <oneapi/tbb/global_control.h>

#include <set>

#include "engine/explicit/ltl.hpp"
#include "engine/explicit/state_graph.hpp"
#include "logic/lasso.hpp"
#include "support/error.hpp"
#include "support/random.hpp"

namespace microtome::engine {
namespace {

using logic::Formula;
using logic::Op;

/// Starts in state 0. Some states are packed with a second word, to exercise mixed lengths.
struct TableSystem : TransitionSystem {
  std::vector<std::vector<std::pair<StepLabel, std::uint32_t>>> steps;
  bool is_clone = false;

  static std::vector<std::uint32_t> packed(std::uint32_t state) {
    return std::vector(state % 7 == 3 ? 2 : 1, state);
  }
  void initial_states(const std::function<void(PackedState)>& visit) override { visit(packed(0)); }
  void successors(PackedState state, const Visit& visit) override {
    for (const auto& [label, target] : steps[state[0]]) {
      if (!visit(label, packed(target))) return;
      if (is_clone && state[0] % 1000 == 999) throw std::runtime_error("declined");
    }
  }
  std::unique_ptr<TransitionSystem> clone() override {
    auto clone = std::make_unique<TableSystem>(*this);
    clone->is_clone = true;
    return clone;
  }
};

TableSystem random_table(Random& random, std::uint32_t states, std::uint64_t most_steps) {
  TableSystem system;
  system.steps.resize(states);
  for (auto& steps : system.steps) {
    for (auto count = random.below(most_steps + 1); count > 0; --count) {
      steps.emplace_back(random.below(4), random.below(states));
    }
  }
  return system;
}

Formula random_ltl(Random& random, int depth) {
  if (depth == 0) return random.chance(0.1) ? logic::constant(random.chance(0.5)) : logic::atom(random.below(3));
  constexpr std::array ops{Op::Not, Op::Next,    Op::Finally, Op::Globally, Op::And,
                           Op::Or,  Op::Implies, Op::Until,   Op::Release};
  const auto pick = random.below(ops.size());
  Formula left = random_ltl(random, depth - 1);
  if (pick < 4) return logic::unary(ops[pick], std::move(left));
  return logic::binary(ops[pick], std::move(left), random_ltl(random, static_cast<int>(random.below(depth))));
}

bool table_atom(PackedState source, StepLabel label, logic::AtomId atom) {
  return atom == 2 ? source[0] % 2 == 1 : label != stutter && ((label >> atom) & 1) != 0;
}

/// Tries every lasso of at most `room` more steps.
bool some_lasso_violates(const TableSystem& system, const Formula& formula, std::vector<std::uint32_t>& states,
                         std::vector<StepLabel>& labels, int room) {
  const auto value_at = [&](std::size_t i, logic::AtomId atom) {
    return table_atom({&states[i], 1}, labels[i], atom);
  };
  for (std::size_t start = 0; start < labels.size(); ++start) {
    if (states[start] == states.back() && !logic::holds_on_lasso(formula, labels.size(), start, value_at))
      return true;
  }
  if (room == 0) return false;
  auto steps = system.steps[states.back()];
  if (steps.empty()) steps.emplace_back(stutter, states.back());
  return std::ranges::any_of(steps, [&](const auto& step) {
    labels.push_back(step.first);
    states.push_back(step.second);
    const bool found = some_lasso_violates(system, formula, states, labels, room - 1);
    labels.pop_back();
    states.pop_back();
    return found;
  });
}

TEST(ExplicitSearch, NumbersStatesAsPlainBreadthFirstSearchOnAnyThreadCount) {
  Random random(1);
  TableSystem system = random_table(random, 20000, 6);
  system.steps[0] = {{0, 1}, {0, 2}, {0, 3}};
  std::vector<std::uint32_t> order{0};
  std::set<std::uint32_t> seen{0};
  std::uint64_t transitions = 0;
  std::uint64_t deadlocks = 0;
  for (std::size_t i = 0; i < order.size(); ++i) {
    transitions += system.steps[order[i]].size();
    deadlocks += system.steps[order[i]].empty() ? 1 : 0;
    for (const auto& step : system.steps[order[i]]) {
      if (seen.insert(step.second).second) order.push_back(step.second);
    }
  }
  for (const std::size_t threads : {1, 4}) {
    const tbb::global_control limit(tbb::global_control::max_allowed_parallelism, threads);
    const StateGraph graph = explore(system, Budget());
    ASSERT_EQ(graph.size(), order.size());
    for (StateId id = 0; id < graph.size(); ++id) {
      ASSERT_EQ(graph.states[id][0], order[id]);
      ASSERT_EQ(graph.edges.successors(id).size(), system.steps[order[id]].size());
    }
    const StateCount count = count_states(system, Budget());
    EXPECT_EQ(std::tuple(count.states, count.transitions, count.deadlocks),
              std::tuple(order.size(), transitions, deadlocks));
    const auto found =
        find_shortest_path(system, [&](PackedState state) { return state[0] == order.back(); }, Budget());
    EXPECT_EQ(found.path->states, graph.path_to(graph.size() - 1).states);
    EXPECT_EQ(found.path->labels.size(), count.depth);
  }
  EXPECT_FALSE(explore(system, Budget(), 100).complete);
  EXPECT_FALSE(count_states(system, Budget(), 100).complete);
}

TEST(ExplicitSearch, StrongComponentsAreTheClassesOfMutualReachability) {
  for (std::uint64_t seed = 0; seed < 300; ++seed) {
    Random random(seed);
    Digraph graph;
    for (const auto& steps : random_table(random, 12, 1 + seed % 3).steps) {
      for (const auto& step : steps) graph.targets.push_back(step.second);
      graph.end_node();
    }
    const StrongComponents components = strong_components(graph);
    for (std::uint32_t node = 0; node < 12; ++node) {
      std::vector<bool> only(12);
      only[node] = true;
      const auto after = reachable_from(graph, only);
      const auto before = reachable_from(reversed(graph), only);
      bool terminal = true;
      for (std::uint32_t other = 0; other < 12; ++other) {
        ASSERT_EQ(components.of[node] == components.of[other], after[other] && before[other]) << seed;
        ASSERT_TRUE(!after[other] || components.of[other] <= components.of[node]);
        terminal = terminal && (!after[other] || before[other]);
      }
      EXPECT_EQ(components.terminal[components.of[node]], terminal);
      EXPECT_EQ(components.cyclic[components.of[node]],
                std::ranges::any_of(graph.successors(node), [&](std::uint32_t next) { return before[next]; }));
    }
  }
}

TEST(ExplicitLtl, LassoEvaluationOnAKnownRun) {
  // a, b, then (c, a) for ever.
  const auto holds = [](const Formula& formula) {
    return logic::holds_on_lasso(formula, 4, 2, [](std::size_t at, logic::AtomId atom) { return at % 3 == atom; });
  };
  const auto often = [](logic::AtomId id) {
    return logic::unary(Op::Globally, logic::unary(Op::Finally, logic::atom(id)));
  };
  EXPECT_TRUE(holds(often(0)) && holds(often(2)));
  EXPECT_FALSE(holds(often(1)));
  EXPECT_TRUE(holds(logic::binary(Op::Until, logic::atom(0), logic::atom(1))));
  EXPECT_FALSE(holds(logic::binary(Op::Until, logic::atom(0), logic::atom(2))));
}

TEST(ExplicitLtl, AgreesWithTryingEveryShortLasso) {
  int violated = 0;
  for (std::uint64_t seed = 0; seed < 2000; ++seed) {
    Random random(seed);
    TableSystem system = random_table(random, 4, 2);
    const Formula formula = random_ltl(random, 1 + static_cast<int>(seed % 4));
    const auto result = check_ltl(system, formula, table_atom, Budget(), {.patience = seed % 2 == 0 ? 1U : 1000U});
    if (!result.counterexample) {
      std::vector<std::uint32_t> states{0};
      std::vector<StepLabel> labels;
      ASSERT_FALSE(some_lasso_violates(system, formula, states, labels, 6)) << seed;
      continue;
    }
    ++violated;
    const auto& [states, labels] = result.counterexample->path;
    ASSERT_EQ(states[0][0], 0U);
    for (std::size_t i = 0; i < labels.size(); ++i) {
      const auto& steps = system.steps[states[i][0]];
      ASSERT_TRUE(labels[i] == stutter ? steps.empty()
                                       : std::ranges::count(steps, std::pair(labels[i], states[i + 1][0])) > 0);
    }
  }
  EXPECT_THAT(violated, ::testing::AllOf(::testing::Gt(500), ::testing::Lt(1500)));
}

TEST(ExplicitLtl, ARunThatStopsRepeatsItsLastStateAndSilentStepsAreSkipped) {
  TableSystem system;
  system.steps = {{{0, 1}}, {{1, 2}}, {}};
  const auto result = check_ltl(system, logic::unary(Op::Globally, logic::unary(Op::Finally, logic::atom(0))),
                                table_atom, Budget());
  EXPECT_THAT(result.counterexample->path.labels, ::testing::ElementsAre(0, 1, stutter));
  EXPECT_TRUE(result.counterexample->stops());
  EXPECT_TRUE(check_ltl(system, logic::atom(0), table_atom, Budget()).counterexample);
  const LtlOptions skip_zero{.is_silent = [](StepLabel label) { return label == 0; }};
  EXPECT_FALSE(check_ltl(system, logic::atom(0), table_atom, Budget(), skip_zero).counterexample);
}

}  // namespace
}  // namespace microtome::engine
