#include <gmock/gmock.h>

#include "csp/check/scenarios.hpp"
#include "csp/scripts.hpp"
#include "helpers/program.hpp"
#include "support/text.hpp"

namespace microtome::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::Not;
using WitnessKind = csp::Witness::Kind;

constexpr const char* small_processes = R"(
channel a, b, c, d, h, up, down, accept
channel val : {0..3}
Left = a -> b -> STOP
Right = c -> d -> b -> a -> STOP
Idler = h -> h -> STOP
Spin = h -> Spin
Count(n) = up -> Count(n + 1) [] n > 0 & down -> Count(n - 1)
Limit(n, k) = k < n & up -> Limit(n, k + 1) [] k > 0 & down -> Limit(n, k - 1)
Shows(n) = up -> Shows(n + 1) [] val!n -> Shows(n)
Until(goal) = [] e : diff(Events, {accept}) @ e -> if e == goal then accept -> STOP else Until(goal)
)";

std::vector<std::string> needed_events(const csp::Witness& witness) {
  std::vector<std::string> events;
  for (const csp::Witness::Step& step : witness.steps) {
    if (step.needed) events.push_back(step.event);
  }
  return events;
}

class CspWitness : public ::testing::TestWithParam<engine::Engine> {
 protected:
  csp::Witness witness(const std::string& assertion) {
    return script_.check(assertion, GetParam()).witness.value();
  }
  CspScript script_{small_processes};
};

TEST_P(CspWitness, IsShortestInVisibleEventsAndNotInSteps) {
  EXPECT_THAT(witness("(a -> b -> STOP [] h -> h -> h -> h -> c -> STOP) \\ {h} :[deadlock free]").trace(),
              ElementsAre("c"));
  // The refusal at the start is shorter than the forbidden event.
  EXPECT_EQ(witness("a -> STOP [F= (b -> STOP [] a -> STOP [] h -> STOP) \\ {h}").kind, WitnessKind::Refusal);
}

TEST_P(CspWitness, SlicesADeadlockToItsCircleOfWaiting) {
  const csp::Witness found = witness("(Left [| {a, b} |] Right) ||| Idler :[deadlock free]");
  EXPECT_EQ(found.trace().size(), 4);
  EXPECT_THAT(needed_events(found), ElementsAre("c", "d"));
  ASSERT_EQ(found.culprits.size(), 2);
  EXPECT_EQ(found.components[found.culprits[0].component], "Left");
  EXPECT_EQ(found.culprits[0].waits.at(0).event, "a");
  EXPECT_EQ(found.components[found.culprits[0].waits[0].blocker.value()], "Right");
}

TEST_P(CspWitness, NamesWhoRefuses) {
  const csp::Witness found = witness("a -> CHAOS(Events) [F= (Left [| {a, b} |] Right ||| Idler) \\ {c, d, h}");
  EXPECT_THAT(found.refused, ElementsAre("a"));
  EXPECT_THAT(needed_events(found), ElementsAre("c", "d"));
  ASSERT_EQ(found.culprits.size(), 1);
  EXPECT_EQ(found.components[found.culprits[0].component], "Right");
}

TEST_P(CspWitness, RevealsTheLoopOfADivergence) {
  const csp::Witness found = witness("(a -> Spin ||| Right) \\ {h} :[divergence free]");
  EXPECT_THAT(found.trace(), ElementsAre("a"));
  ASSERT_EQ(found.loop_start, found.steps.size() - 1);
  EXPECT_EQ(found.steps.back().event, "h");
}

TEST_P(CspWitness, ShowsNondeterminismAndImpossibleTraces) {
  const csp::Witness choice = witness("a -> b -> STOP [] a -> STOP :[deterministic]");
  EXPECT_EQ(choice.kind, WitnessKind::Nondeterminism);
  EXPECT_THAT(choice.refused, ElementsAre("b"));
  const csp::Witness stuck = witness("Right :[has trace [T]]: <c, d, a, b>");
  EXPECT_THAT(stuck.trace(), ElementsAre("c", "d"));
  EXPECT_THAT(stuck.refused, ElementsAre("a"));
}

TEST_P(CspWitness, ExploresEndlessComponentsOnlyAsFarAsTheyGo) {
  EXPECT_EQ(script_.census("Count(0) [| {up, down} |] Limit(15000, 0)", GetParam()).states, "15001");
  EXPECT_TRUE(script_.holds("Count(0) [T= Limit(5, 0)", GetParam()));
  // Shows(4) would send a value outside its channel's type.
  EXPECT_TRUE(script_.holds("Shows(0) [| {up} |] up -> up -> STOP :[deadlock free]", GetParam()));
  EXPECT_THROW(script_.check("Shows(0) :[deadlock free]", GetParam()), InputError);
}

INSTANTIATE_TEST_SUITE_P(Engines, CspWitness, ::testing::ValuesIn(both_csp_engines),
                         [](const auto& engine) { return std::string(name_of(engine.param)); });

TEST(CspLtl, SeesStopsAndDivergencesAsSilence) {
  CspScript script(small_processes);
  EXPECT_TRUE(script.holds("Right \\ {d} |= LTL: \"c & X b & F G !a\""));
  EXPECT_TRUE(script.holds("Limit(3, 0) |= LTL: \"G F [down]\""));
  EXPECT_TRUE(script.holds("val?x -> STOP |= LTL: \"val & (val.1 -> X !val)\""));
  EXPECT_EQ(script.check("Left |= LTL: \"F c\"").witness->kind, WitnessKind::Halt);
  EXPECT_EQ(script.check("(Spin [] a -> STOP) \\ {h} |= LTL: \"F a\"").witness->kind, WitnessKind::Divergence);
  EXPECT_EQ(script.check("Spin ||| Left |= LTL: \"F b\"").witness->kind, WitnessKind::Loop);
  EXPECT_TRUE(script.holds("Spin ||| Left |= LTL: \"F a -> !b U a\""));
}

TEST(CspLimits, EndAnEndlessSearchAsUndecided) {
  for (const engine::Engine engine :
       {engine::Engine::Auto, engine::Engine::Explicit, engine::Engine::Saturation}) {
    CspScript script(Source("test.csp", small_processes), {.seconds = 0.1});
    EXPECT_THAT(script.check("Count(0) ||| Left :[deadlock free]", engine).limit, HasSubstr("time limit"));
  }
  CspScript doubling("channel a\nP(0) = a -> STOP\nP(n) = P(n - 1) ||| P(n - 1)");
  EXPECT_THAT(doubling.check("P(100) :[deadlock free]").limit, HasSubstr("more than 100,000 components"));
}

TEST(CspScenarios, ComeShortestFirstAndWithoutRepeats) {
  CspScript script(small_processes);
  csp::Semantics semantics(script.evaluator());
  const auto scenarios = [&](const std::string& process, const std::string& purpose, std::size_t most) {
    const auto traces = csp::marked_traces(semantics, script.process(process), script.process(purpose),
                                           script.evaluator().event_set(script.expression("{accept}")), most);
    return texts_of(traces, [&](const auto& trace) {
      return join(texts_of(trace, [&](csp::Event event) { return script.evaluator().text(event); }), " ");
    });
  };
  EXPECT_THAT(scenarios("Count(0)", "Until(down)", 2), ElementsAre("up down accept", "up up down accept"));
  EXPECT_THAT(scenarios("Left |~| (Left ||| c -> STOP)", "Until(b)", 9),
              ElementsAre("a b accept", "a c b accept", "c a b accept"));
  EXPECT_THAT(scenarios("Left", "Until(c)", 1), ElementsAre());
}

TEST(CspCommands, CompareTellsStrictFromWeakRefinement) {
  const Sandbox sandbox;
  sandbox.write("m.csp", small_processes);
  const auto compare = [&](const std::string& detailed, std::vector<std::string> more = {}) {
    more.insert(more.begin(), {"compare", "m.csp", "--coarse", "Left", "--detailed", detailed});
    return sandbox.run(more);
  };
  EXPECT_THAT(compare("a -> h -> b -> STOP").out, HasSubstr("is a strict refinement"));
  EXPECT_EQ(compare("a -> h -> b -> a -> STOP").exit, 1);
  EXPECT_EQ(compare("a -> h -> b -> a -> STOP", {"--weak"}).exit, 0);
  EXPECT_THAT(compare("b -> a -> STOP").out, HasSubstr("is no refinement"));
  EXPECT_EQ(compare("c -> h -> b -> STOP").exit, 1);
  EXPECT_EQ(compare("c -> h -> b -> STOP", {"--rename", "a <- c"}).exit, 0);
  EXPECT_EQ(compare("Left [] h -> STOP").exit, 0);
  EXPECT_EQ(compare("Left [] h -> STOP", {"--semantics", "F"}).exit, 1);
}

TEST(CspCommands, CheckRevealsAndSlicesOnRequest) {
  const Sandbox sandbox;
  sandbox.write("m.csp", std::string(small_processes) +
                             "assert ((Left [| {a, b} |] Right) ||| Idler) \\ {d} :[deadlock free]\nassert not "
                             "Left :[deadlock free]\n");
  const Outcome plain = sandbox.run({"check", "m.csp", "--line", "12"});
  EXPECT_EQ(plain.exit, 1);
  EXPECT_THAT(plain.out, AllOf(Not(HasSubstr("(d)")), HasSubstr("Idler; not needed")));
  EXPECT_THAT(sandbox.run({"check", "m.csp", "--line", "12", "--reveal", "--slice"}).out,
              AllOf(HasSubstr("(d)"), Not(HasSubstr("not needed"))));
  const auto results = sandbox.run({"check", "m.csp", "--json"}).json()["results"];
  EXPECT_EQ(results[1]["verdict"], "holds");
  EXPECT_EQ(results[1]["line"], 13);
  EXPECT_EQ(results[1]["trace"], nlohmann::json({"a", "b"}));
  EXPECT_EQ(sandbox.run({"check", "m.csp", "--process", "Left", "--property", "F b"}).exit, 0);
  EXPECT_EQ(
      sandbox.run({"check", "m.csp", "--property", "Count(0) :[deadlock free]", "--memory-limit", "40M"}).exit, 3);
  EXPECT_THAT(sandbox.run({"states", "m.csp", "--process", "Lft"}).err, HasSubstr("did you mean 'Left'"));
}

}  // namespace
}  // namespace microtome::testing
