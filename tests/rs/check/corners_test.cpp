// Models on which an answer could mislead: runs that stop, uncertain parts, levels and holds.

#include <fmt/core.h>
#include <gmock/gmock.h>

#include "helpers/endless.hpp"
#include "helpers/program.hpp"

namespace microtome::testing {
namespace {

using ::testing::HasSubstr;
using ::testing::Not;

class CheckCorners : public ::testing::Test {
 protected:
  Outcome on(const std::string& model, std::vector<std::string> arguments) const {
    arguments.insert(arguments.begin() + 1, sandbox_.write("model", model));
    return sandbox_.run(arguments);
  }

  Sandbox sandbox_;
  const std::string free_a_ = "r1: a -> b\nenvironment rec X. any{a}.X\n";
  const std::string ending_reactics_ =
      "options { use-context-automaton; };\nreactions { p { {{s},{} -> {bad}}; {{t},{} -> {good}}; }; };\n"
      "context-automaton { states { a, b }; init-state { a }; transitions { { p={s} } : a -> b; }; };\n";
};

TEST_F(CheckCorners, AReducedModelIsReadBackWithTheSameVerdict) {
  for (const auto& [model, property] :
       {std::pair("lac-operon", "never lacZ"), std::pair("crossing", "safe"), std::pair("apoptosis", "AG !death"),
        std::pair("partly-known", "responds")}) {
    const std::string file = std::string("examples/") + model + ".rxs";
    ASSERT_EQ(sandbox_.run({"reduce", file, "--property", property, "-o", "small.rxs"}).exit, 0);
    EXPECT_EQ(sandbox_.run({"check", "small.rxs"}).exit,
              sandbox_.run({"check", file, "--property", property}).exit)
        << model;
  }
}

TEST_F(CheckCorners, AHoldThatAPropertyWouldSeeIsNotBuiltIn) {
  for (const char* hold : {"--force", "--knockout"}) {
    const Outcome outcome = on(free_a_, {"reduce", hold, "b", "--property", "G ({b} <= P)", "-o", "small.rxs"});
    EXPECT_THAT(outcome.err, HasSubstr("cannot keep what P says")) << hold;
  }
}

TEST_F(CheckCorners, LevelsAreNotOpenedAsIfTheyWerePresence) {
  const Outcome outcome =
      on("a(3) -> b\nenvironment rec X. {a(3)}.X\n", {"intervene", "--prevent", "b", "--all-contexts"});
  EXPECT_EQ(outcome.exit, 2);
  EXPECT_THAT(outcome.err, HasSubstr("--context"));
}

TEST_F(CheckCorners, ARunOfReacticsThatEndsReachesNothing) {
  for (const char* property : {"G !p.bad", "AF p.good"})
    EXPECT_THAT(on(ending_reactics_, {"check", "--property", property}).err,
                HasSubstr("asks nothing of runs that end"))
        << property;
  EXPECT_THAT(on(ending_reactics_, {"intervene", "--reach", "p.good", "--all-contexts", "--context", "a"}).out,
              Not(HasSubstr("No change is needed")));
}

TEST_F(CheckCorners, AReactionThatIsNotThereIsBlamedItself) {
  const Outcome outcome = on("other -> other\nmaybe r1: a -> b\ninit a\n", {"check", "--property", "fired(r1)"});
  EXPECT_THAT(outcome.out, ::testing::AllOf(HasSubstr("exists/r1"), Not(HasSubstr(": other"))));
}

TEST_F(CheckCorners, DependenceWithinABoundSaysSo) {
  const std::string model = "maybe fast: a -> z\na -> b\nb -> c\nc -> z\ninit a\n";
  EXPECT_THAT(on(model, {"check", "--property", "AG !z", "--steps", "1"}).out,
              HasSubstr("Within 1 step, it depends on"));
}

TEST_F(CheckCorners, AnInterventionWorksInEveryCompletion) {
  const Outcome outcome =
      sandbox_.run({"intervene", "examples/partly-known.rxs", "--prevent", "gene", "--all-contexts"});
  EXPECT_EQ(outcome.exit, 0);
  EXPECT_THAT(outcome.out, HasSubstr("knock out signal"));
}

TEST_F(CheckCorners, NoWitnessIsCalledShortestBesideAShorterRunThatStops) {
  for (const char* engine : {"explicit", "sat", "dd"}) {
    const nlohmann::json result = on("entities c\na -> b\nenvironment {a}.0 + {c}.{c}.{c}.0\n",
                                     {"check", "--property", "X X X (b & c)", "--engine", engine, "--json"})
                                      .json()["results"][0];
    EXPECT_EQ(result["shortest"], result["steps"].size() == 2) << engine;
  }
}

TEST_F(CheckCorners, SentencesDoNotHoldByAccident) {
  EXPECT_THAT(on(free_a_, {"check", "--property", "a is never present"}).err,
              HasSubstr("only the context supplies 'a'"));
  EXPECT_EQ(on("b -> c\ninit b\n", {"check", "--property", "b is eventually produced"}).exit, 1);
}

TEST_F(CheckCorners, AHardPropertyLeavesTimeForAnEasyOneSlow) {
  const Outcome outcome = on("a(x+1) -> a(x+2)\nb -> b\ninit a\n", {"check", "--property", "AG a", "--property",
                                                                    "AG !b", "--time-limit", "3", "--json"});
  EXPECT_EQ(outcome.json()["results"][0]["verdict"], "unknown");
  EXPECT_EQ(outcome.json()["results"][1]["verdict"], "holds");
}

TEST_F(CheckCorners, SlowThreadsChangeNoAnswer) {
  // The counter takes each engine several turns.
  sandbox_.write("counter.bnet", counter_network(14));
  for (const char* properties : {"--property 'AG !full'", "--property 'AG EF full'",
                                 "--property 'AG !b12' --property 'AG EF b9' --property 'G F b3'"}) {
    const std::string command = fmt::format("microtome check counter.bnet {} --json --threads ", properties);
    const Outcome alone = sandbox_.shell(command + "1");
    EXPECT_LE(alone.exit, 1) << alone.err;
    EXPECT_TRUE(sandbox_.shell(command + "2").out == alone.out) << properties;
  }
}

TEST_F(CheckCorners, NoOptionIsPassedOver) {
  EXPECT_THAT(on(free_a_, {"attractors", "--max", "1"}).err, HasSubstr("--max applies only with"));
  EXPECT_THAT(on(free_a_, {"attractors", "--in", "1"}).err, HasSubstr("--in needs --why"));
  EXPECT_THAT(on(free_a_, {"check", "--full"}).err, HasSubstr("--full applies only with asynchronous update"));
  EXPECT_EQ(on(free_a_, {"screen", "--target", "b", "--random-starts", "2", "--random-contexts", "3"}).exit, 2);
  EXPECT_EQ(on(free_a_, {"screen", "--target", "b", "--knockouts", "1", "--top", "x", "--shard", "1/1"}).exit, 2);
  EXPECT_THAT(sandbox_.run({"check", "examples/crossing.rxs", "--property", "east-servd"}).err,
              HasSubstr("did you mean 'east-served'"));
}

/// `bad` needs one pigeon more than there are holes, which no SAT solver refutes soon.
std::string pigeon_model(int holes) {
  std::string text = "init go\ngo -> easy\n";
  std::string housed;
  std::string seats;
  for (int pigeon = 0; pigeon <= holes; ++pigeon) {
    housed += fmt::format("{}ok{}", pigeon == 0 ? "" : " + ", pigeon);
    for (int hole = 0; hole < holes; ++hole) {
      seats += fmt::format("{}x{}_{}", seats.empty() ? "" : ", ", pigeon, hole);
      text += fmt::format("go + x{0}_{1} -> ok{0}\n", pigeon, hole);
      for (int other = 0; other < pigeon; ++other)
        text += fmt::format("x{0}_{1} + x{2}_{1} -> clash\n", pigeon, hole, other);
    }
  }
  return text + housed + " -> bad | clash\nenvironment any{" + seats + "}.rec X. {}.X\n";
}

TEST_F(CheckCorners, SlowOneHardQuestionToTheSolverDoesNotHoldUpTheRest) {
  const Outcome outcome = on(pigeon_model(14), {"check", "--engine", "sat", "--property", "never bad",
                                                "--property", "never easy", "--time-limit", "8", "--json"});
  EXPECT_EQ(outcome.json()["results"][1]["verdict"], "fails");
  EXPECT_EQ(on(pigeon_model(7), {"check", "--engine", "sat", "--property", "never bad"}).exit, 0);
}

TEST_F(CheckCorners, AsynchronousUpdateTakesNoUncertainReaction) {
  EXPECT_THAT(on("a -> a\nmaybe a -> b\ninit a\n", {"check", "--async", "--property", "EF b"}).err,
              HasSubstr("'maybe'"));
}

TEST_F(CheckCorners, ALevelWithoutTheOneBelowIsNoAttractor) {
  const std::string constant_species = R"(<?xml version="1.0" encoding="UTF-8"?>
<sbml xmlns="http://www.sbml.org/sbml/level3/version1/core" level="3" version="1"
 xmlns:qual="http://www.sbml.org/sbml/level3/version1/qual/version1" qual:required="true"><model>
<listOfCompartments><compartment id="c" constant="true"/></listOfCompartments><qual:listOfQualitativeSpecies>
<qual:qualitativeSpecies qual:id="I" qual:compartment="c" qual:constant="true" qual:maxLevel="2"/>
</qual:listOfQualitativeSpecies></model></sbml>)";
  EXPECT_THAT(on(constant_species, {"attractors", "--async"}).out, HasSubstr("3 fixed points"));
}

}  // namespace
}  // namespace microtome::testing
