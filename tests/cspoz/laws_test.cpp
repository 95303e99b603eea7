#include <gmock/gmock.h>

#include <set>

#include "cspoz/check/kripke.hpp"
#include "cspoz/classes.hpp"
#include "engine/explicit/state_graph.hpp"
#include "helpers/seeds.hpp"

namespace microtome::testing {
namespace {

/// Every way to give the variables values of their types.
std::vector<std::vector<cspoz::Number>> all_valuations(const std::vector<cspoz::Variable>& variables) {
  std::vector<std::vector<cspoz::Number>> all{{}};
  for (const cspoz::Variable& variable : variables) {
    std::vector<std::vector<cspoz::Number>> longer;
    for (const auto& start : all) {
      for (cspoz::Number value = variable.type.low; value <= variable.type.high; ++value)
        longer.emplace_back(start).push_back(value);
    }
    all = longer;
  }
  return all;
}

TEST(ClassLaws, TheSolverFindsExactlyTheTextbookSteps) {
  const Budget budget;
  using Move =
      std::tuple<cspoz::ChannelId, std::vector<cspoz::Number>, cspoz::PointId, std::vector<cspoz::Number>>;
  for (std::uint64_t seed = 0; seed < 150; ++seed) {
    SCOPED_TRACE(random_class(seed));
    const cspoz::Class spec = class_of(random_class(seed));
    const auto valuations = all_valuations(spec.variables);
    cspoz::Kripke system(spec, budget, cspoz::Purpose::Count);
    const engine::StateGraph graph = engine::explore(system, budget);
    ASSERT_EQ(std::ranges::count_if(valuations, [&](const auto& values) { return is_initial(spec, values); }),
              graph.initial_states);
    for (engine::StateId id = 0; id < graph.size(); id += 1 + graph.size() / 8) {
      const cspoz::State from = system.unpack(graph.states[id]);
      std::set<Move> found;
      for (const auto edge : graph.edges.edges_of(id)) {
        const cspoz::Action action = system.action_of(graph.labels[edge]);
        const cspoz::State to = system.unpack(graph.states[graph.edges.targets[edge]]);
        found.emplace(action.channel, action.arguments, to.point, to.values);
      }
      std::set<Move> expected;
      for (const cspoz::ControlEdge& edge : spec.control.points[from.point].edges) {
        for (const auto& arguments :
             all_valuations(edge.channel == cspoz::internal ? std::vector<cspoz::Variable>()
                                                            : spec.operations[edge.channel].parameters)) {
          for (const auto& values : valuations) {
            if (is_step(spec, from, {edge.channel, arguments}, {edge.target, values}))
              expected.emplace(edge.channel, arguments, edge.target, values);
          }
        }
      }
      ASSERT_TRUE(found == expected) << "from " << values_text(spec, from);
    }
  }
}

/// Holds the findings against the whole state space. Returns how many needed invariants.
int expect_true_findings(const cspoz::Class& spec, const cspoz::Blocking& blocking) {
  const Budget budget;
  cspoz::Kripke system(spec, budget, cspoz::Purpose::Count);
  const engine::StateGraph graph = engine::explore(system, budget);
  std::vector<bool> blocks(blocking.findings.size());
  for (engine::StateId id = 0; id < graph.size(); ++id) {
    const cspoz::State state = system.unpack(graph.states[id]);
    std::map<cspoz::ChannelId, std::set<cspoz::Number>> inputs;
    for (const auto edge : graph.edges.edges_of(id)) {
      const cspoz::Action action = system.action_of(graph.labels[edge]);
      inputs[action.channel].insert(action.arguments.empty() ? 0 : action.arguments[0]);
    }
    for (const cspoz::ControlEdge& edge : spec.control.points[state.point].edges) {
      for (const cspoz::OccurrenceId occurrence : edge.occurrences) {
        const std::size_t all = spec.operations[edge.channel].parameters.empty() ? 1 : 3;
        blocks[occurrence] = blocks[occurrence] || inputs[edge.channel].size() < all;
      }
    }
    for (const cspoz::Finding& finding : blocking.findings) {
      EXPECT_TRUE(finding.invariants.empty() || evaluate(finding.invariants[state.point], state.values) == 1);
    }
  }
  for (cspoz::OccurrenceId id = 0; id < blocks.size(); ++id) {
    const cspoz::Finding& finding = blocking.findings[id];
    if (finding.kind == cspoz::Finding::Kind::Unknown) continue;
    EXPECT_EQ(finding.may_block(), blocks[id]) << occurrence_name(spec, id);
    EXPECT_EQ(finding.witness.has_value(), blocks[id]) << occurrence_name(spec, id);
  }
  return static_cast<int>(
      std::ranges::count(blocking.findings, cspoz::Finding::Kind::NeverBlocks, &cspoz::Finding::kind));
}

class RandomClasses : public ::testing::TestWithParam<std::uint64_t> {};

TEST_P(RandomClasses, TheSliceHasTheVerdictOfTheClass) {
  constexpr std::uint64_t classes = seeds(250);
  const Budget budget;
  std::map<std::string, int> seen;
  for (std::uint64_t seed = GetParam() * classes; seed < (GetParam() + 1) * classes && !HasFailure(); ++seed) {
    const std::string text = random_class(seed);
    SCOPED_TRACE(text);
    const cspoz::Class spec = class_of(text);
    const cspoz::ClassSlicer slicer = slicer_of(spec, 2);
    seen["proofs"] += expect_true_findings(spec, slicer.blocking());
    seen["open"] +=
        std::ranges::count(slicer.blocking().findings, cspoz::Finding::Kind::Unknown, &cspoz::Finding::kind);
    for (const cspoz::Property& property : spec.properties) {
      SCOPED_TRACE(property.name);
      const cspoz::ClassResult full = cspoz::check_class(spec, property, nullptr, budget);
      cspoz::ClassResult sliced;
      ASSERT_NO_THROW(sliced = cspoz::check_class(spec, property, &slicer, budget));
      ASSERT_EQ(full.limit + sliced.limit, "");
      ASSERT_EQ(full.counterexample.has_value(), sliced.counterexample.has_value());

      const cspoz::ClassSlice slice = slicer.slice({&property, 1});
      const auto has_gone = [&](const cspoz::Occurrence& one) -> bool { return slice.removed[one.channel]; };
      if (std::ranges::none_of(spec.control.occurrences, has_gone)) continue;
      ++seen[!full.counterexample ? "holds" : full.counterexample->stops ? "deadlock" : "loop"];
      seen["parallel"] += static_cast<int>(slice.text.find("|||") != std::string::npos ||
                                           slice.text.find("[|") != std::string::npos);
      seen["removed loop"] += std::ranges::any_of(slice.sliced.control.points, &cspoz::ControlPoint::diverges);
    }
  }
  for (const char* kind : {"proofs", "holds", "deadlock", "loop", "parallel", "removed loop"})
    EXPECT_GE(seen[kind], often_enough(15)) << kind;
  EXPECT_LE(seen["open"], seen["proofs"] / 20 + (share_of_seeds == 1 ? 0 : 2));
  for (const auto& [kind, count] : seen) RecordProperty(kind, count);
}

INSTANTIATE_TEST_SUITE_P(ClassLaws, RandomClasses, ::testing::Range<std::uint64_t>(0, 8));

TEST(ClassLaws, FalseInvariantsAreNotConfirmed) {
  const Budget budget;
  const cspoz::Class spec = class_of(example_class("elevator"));
  cspoz::Prover prover(spec, budget, 20);
  const cspoz::Goal goal{0, {0}, {0}};
  const cspoz::Proof proof = prover.prove(goal);
  ASSERT_EQ(proof.answer, cspoz::Answer::Yes);
  EXPECT_EQ(prover.confirm(goal, proof.invariants), cspoz::Answer::Yes);
  const std::size_t points = proof.invariants.size();
  EXPECT_EQ(prover.confirm(goal, std::vector(points, cspoz::truth(false))), cspoz::Answer::No) << "Init";
  EXPECT_EQ(prover.confirm(goal, std::vector(points, proof.invariants[0])), cspoz::Answer::No) << "Cont";
  EXPECT_EQ(prover.confirm(goal, std::vector(points, cspoz::truth(true))), cspoz::Answer::No) << "Precond";
}

TEST(ClassLaws, APropertyThatSeesOtherEventsIsToldApart) {
  const auto ignores = [](const std::string& formula) {
    return cspoz::ignores_other_events(
        class_of(with_replaced(example_class("elevator"), "G F (aFloor == rFloor)", formula)).properties[0]);
  };
  for (const char* formula :
       {"G F req", "G (req -> F stop)", "never move & door == ajar", "!open U close", "aFloor == 0 U rFloor > 0"})
    EXPECT_TRUE(ignores(formula)) << formula;
  for (const char* formula :
       {"req", "G (req | move | stop)", "F G move", "G F !move", "aFloor == 0 U stop", "X aFloor == 0"})
    EXPECT_FALSE(ignores(formula)) << formula;
}

}  // namespace
}  // namespace microtome::testing
