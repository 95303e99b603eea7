// A word that a user carries over from another command either works, or leads to the one that does.
#include "helpers/commands.hpp"

namespace microtome::testing {
namespace {

using ::testing::AllOf;
using ::testing::HasSubstr;
using ::testing::Not;

class Advice : public CommandTest {
 protected:
  const std::string cell_ = " examples/apoptosis.rxs ";
  const std::string stress_ = " examples/stress-response.bnet ";
  const std::string fate_ = " examples/cell-fate.bnd ";
};

TEST_F(Advice, ASecondNameGivesTheSameResult) {
  for (const auto& [command, first, second] : std::vector<std::array<std::string, 3>>{
           {"slice" + cell_, "--monitor 'never death'", "--property 'never death'"},
           {"screen" + cell_ + "--knockouts 1 ", "--monitor 'never death'", "--property 'never death'"},
           {"why" + cell_ + "death ", "--whole", "--full"},
           {"compare" + cell_ + "--knockout p53 ", "--on death", "--readouts death"},
           {"attractors" + stress_ + "--why p53 ", "--in 4", "--attractor 4"}}) {
    EXPECT_EQ(json(command + first), json(command + second)) << command;
    expect_refused(fmt::format("{}{} {}", command, first, second), "cannot be used together");
  }
}

TEST_F(Advice, AMessageHasTheNameThatWasGiven) {
  expect_refused("attractors" + stress_ + "--attractor 2", "--attractor needs --why");
  expect_refused("attractors" + stress_ + "--in 2", "--in needs --why");
  expect_refused("compare" + cell_ + "--knockout p53 --readouts zzz", "--readouts:1:1");
}

TEST_F(Advice, AlwaysAndNeverBeforeCtlMeanAG) {
  write("m.crn", "A -> B\ninit A = 2");
  for (const auto& [file, formula] :
       std::vector<std::pair<std::string, std::string>>{{"examples/notations/polymer.ggx", "EF deadlock"},
                                                        {"examples/notations/sample-analysis.bpmn", "EF finished"},
                                                        {"m.crn", "EF B > 1"}}) {
    const auto verdict = [&, model = file, goal = formula](const char* start) {
      return json(fmt::format("check {} --property '{} {}'", model, start, goal))["results"][0]["verdict"];
    };
    EXPECT_EQ(verdict("always"), verdict("AG")) << file;
    EXPECT_EQ(verdict("never"), verdict("AG !")) << file;
  }
}

TEST_F(Advice, ANameThatStartsLikeAKeywordStaysAName) {
  write("m.csp", "channel deterministic_step, a\nMAIN = deterministic_step -> a -> MAIN");
  EXPECT_EQ(microtome("check m.csp --property 'deterministic_step -> X a'").exit, 0);
  expect_refused("check m.csp --property deterministic", "this names no process");
  write("m.eventb",
        "machine M variables always invariants always : BOOL events event INITIALISATION then always := TRUE end "
        "end");
  EXPECT_EQ(microtome("check m.eventb --property 'always = TRUE'").exit, 0);
}

TEST_F(Advice, AWrongGuessLeadsToTheRightWord) {
  expect_refused("simulate" + cell_, "did you mean 'run'?");
  expect_refused("trapspaces" + stress_, "did you mean 'attractors'?");
  expect_refused("slice" + cell_ + "death", "this command takes --mark or --monitor");
  expect_refused("why" + cell_ + "--mark death", "FACT as a plain argument");
  expect_refused("intervene" + cell_ + "--target death", "this command takes --reach or --prevent");
  expect_refused("screen" + cell_ + "--size 2", "this command takes --knockouts or --forced");
  expect_refused("compare examples/csp/ring.csp examples/csp/kanban.csp", "--coarse or --detailed");
  expect_refused("slice examples/csp/ring.csp", "use 'check' with --slice");
  expect_refused("attractors" + fate_ + "--basins", "applies only with synchronous update");
  expect_refused("attractors" + stress_ + "--update sync --max 1", "applies only with asynchronous or most");
  expect_refused("why" + stress_ + "p53", "--long-run looks at all");
}

TEST_F(Advice, FormulasTakeOrExplainOtherSpellings) {
  const auto verdict = [&](const std::string& command) {
    return json("check" + command)["results"][0]["verdict"];
  };
  EXPECT_EQ(verdict(cell_ + "--property 'AG(PUMA => AF death)'"),
            verdict(cell_ + "--property 'AG(PUMA -> AF death)'"));
  EXPECT_EQ(verdict(" examples/crn/toggle.crn --property 'never false'"), "holds");
  EXPECT_EQ(verdict(" examples/notations/polymer.ggx --property 'never deadlock'"), "holds");
  EXPECT_EQ(verdict(" examples/crn/majority.crn --property 'AG((X1 < 0) => X1 > 0 => false)'"), "holds");
  EXPECT_EQ(verdict(stress_ + "--property 'AG p53 < 2'"), "holds");
  EXPECT_EQ(json("check" + stress_ + "--property 'AG p53 = 1'")["results"][0]["formula"], "AG p53");
  expect_refused("check" + cell_ + "--property 'G not (death)'", "write ! for not");
  expect_refused("check" + cell_ + "--property '[] !death'", "write G for []");
  expect_refused("check" + cell_ + "--property 'G not death'", "write ! for not");
  EXPECT_EQ(json("why" + cell_ + "'death & !UV'"), json("why" + cell_ + "death '!UV'"));
}

TEST_F(Advice, WhatWouldBeMisreadIsSaid) {
  expect_warned("run" + fate_ + "--init TNF=1 --runs 10", "replaces the file's whole start, and so turns off");
  expect_warned("screen" + cell_ + "--target UV --knockouts 1", "only the context supplies 'UV'");
  expect_warned("intervene" + cell_ + "--prevent UV", "only the context supplies 'UV'");
  expect_warned("attractors" + stress_ + "-o a.csv", "add --csv");
  expect_warned("info" + stress_ + "-o a.csv", "'info' has no --csv");
  EXPECT_THAT(prose("why" + fate_ + "ATP"), HasSubstr("MaBoSS would update one node at a time"));
  EXPECT_THAT(prose("info" + fate_), HasSubstr("One node updates at a time"));
  EXPECT_THAT(prose("check" + stress_ + "--async --property 'F p53'"), HasSubstr("LTL speaks of fair runs"));
  EXPECT_THAT(prose("check" + stress_ + "--async --property 'AG !p53'"),
              AllOf(Not(HasSubstr("fair")), Not(HasSubstr("(as "))));
}

TEST_F(Advice, FreeInputsGiveOneVerdictUnderEveryUpdate) {
  write("m.bnet", "b, a & !c\nd, b & !b");
  for (const char* update : {"sync", "async", "mp"}) {
    const std::string check = fmt::format("check m.bnet --inputs free --update {} --property ", update);
    EXPECT_EQ(microtome(check + "'AG !b'").exit, 1) << update;
    EXPECT_EQ(microtome(check + "'EF b'").exit, 1) << update;
    EXPECT_EQ(microtome(check + "'EF (b | c | !a)'").exit, 0) << update;
  }
  EXPECT_THAT(prose("check m.bnet --inputs free --property 'AG !b'"),
              HasSubstr("It fails whenever a is on and c is off."));
  EXPECT_EQ(json("check m.bnet --inputs free --property 'AG !b'")["results"][0]["fails_with"],
            nlohmann::json::parse(R"([{"entity": "a", "present": true}, {"entity": "c", "present": false}])"));
}

TEST_F(Advice, AReducedModelIsInTheFormatThatItsNameSays) {
  for (const char* name : {"small.bnet", "small.sbml", "small.rxs"}) {
    ASSERT_EQ(microtome(fmt::format("reduce{}--init damage --property 'AG !p21' -o {}", stress_, name)).exit, 0);
    EXPECT_EQ(microtome(fmt::format("check {} --init damage --property 'AG !p21'", name)).exit, 1) << name;
  }
  expect_warned("reduce" + stress_ + "--property 'AG !p21' -o small.aeon", "is written as .rxs");
  expect_warned("reduce" + stress_ + "--property 'AG !p21' -o small.bnet", "without the properties");
}

TEST_F(Advice, ARunShowsOnlyItsReadouts) {
  EXPECT_EQ(microtome("run" + stress_ + "--init damage --steps 2 --readouts p53 --csv").out,
            "step,p53,context:\n0,0,\n1,0,\n2,1,\n");
  EXPECT_THAT(prose("run" + stress_ + "--init damage --steps 2 --readouts p53"),
              AllOf(HasSubstr("Step 2 result: p53"), Not(HasSubstr("ATM"))));
  const std::string network = "run examples/crn/majority.crn --runs 5 ";
  EXPECT_EQ(json(network + "--readouts X1")["mean"], nlohmann::json({{"X1", json(network)["mean"]["X1"]}}));
  expect_refused(network + "--readouts X7", "did you mean");
}

}  // namespace
}  // namespace microtome::testing
