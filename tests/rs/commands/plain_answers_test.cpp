// Answers that are right, and that a reader must not be able to take for something else.
#include "helpers/cases.hpp"
#include "helpers/commands.hpp"

namespace microtome::testing {
namespace {

using ::testing::ContainsRegex;
using ::testing::HasSubstr;
using ::testing::Not;

using PlainAnswers = CommandTest;

TEST_F(PlainAnswers, MutationsAreCausesAndComeFirst) {
  write("m.bnet", "targets, factors\nout, sig & !brake & !stop\nbrake, stop\nstop, noise\nspare, sig\n");
  for (const char* form : {"", "--minimal"}) {
    const std::string command = fmt::format("why m.bnet out --at 2 --force sig,spare --knockout brake {}", form);
    EXPECT_THAT(prose(command),
                ContainsRegex("changes the outcome - forced: sig .*knocked out: brake .*off at first: noise"));
    EXPECT_EQ(json(command)["causes"], nlohmann::json::parse(R"([
      {"step": 0, "in": "initial", "held": "forced", "entity": "sig", "present": true},
      {"step": 0, "in": "initial", "held": "knocked out", "entity": "brake", "present": false},
      {"step": 0, "in": "initial", "entity": "noise", "present": false}])"));
  }
}

TEST_F(PlainAnswers, SuppliedInputsComeBeforeInitialAbsences) {
  write("m.rxs", "a -> b | x\nc -> b | x\ny -> x\nenvironment {}.{a, c}.0");
  EXPECT_THAT(prose("why m.rxs b"), ContainsRegex("supplied at step 1: [ac] .*absent at first: y"));
}

TEST_F(PlainAnswers, ALivenessFailureIsExplainedOnItsLoop) {
  // The first state lacks `dead` by chance. What keeps it away is that `latch` keeps itself on.
  write("m.bnet", "targets, factors\ndead, !latch\nlatch, latch | pulse\npulse, 0\nclock, !clock\n");
  for (const char* property : {"'F G dead'", "'G F dead'", "'AG AF dead'"}) {
    for (const char* engine : {"explicit", "sat", "dd"}) {
      const std::string command =
          fmt::format("check m.bnet --init pulse,latch --engine {} --property {}", engine, property);
      if (microtome(command).exit != 1) continue;
      const nlohmann::json result = json(command)["results"][0];
      EXPECT_GT(result["why"]["marks"].back()["step"], result["loop_start"]) << command;
      EXPECT_EQ(result["why"]["sustained"].dump(), R"([{"entity":"latch","present":true}])") << command;
      EXPECT_THAT(prose(command), Not(HasSubstr("changes the outcome"))) << command;
    }
  }
  EXPECT_THAT(prose("check m.bnet --init latch --property 'F dead'"),
              HasSubstr("and again every 2 steps for ever"));
}

TEST_F(PlainAnswers, ThePublishedMapkNetworkGetsItsMutationsAsCauses) {
  REQUIRE_CASES();
  const std::string model = case_path("boolean/models/070.bnet");
  EXPECT_THAT(prose("why " + model + " v_Proliferation --force v_EGFR --knockout v_p53 --minimal --at 40"),
              HasSubstr("Root causes: the opposite of any one changes the outcome - forced: v_EGFR"));
  EXPECT_THAT(prose("check " + model + " --init v_DNA_damage --knockout v_JNK --property 'F G v_Apoptosis'"),
              ContainsRegex("off at step 8, and again .* off: v_FOXO3 .* knocked out: v_JNK"));
}

TEST_F(PlainAnswers, AScreenSaysThatRandomStartsCount) {
  write("m.bnet", "targets, factors\nx, 0\n");
  const std::string command = "screen m.bnet --target x --random-starts 1000";
  const nlohmann::json screen = json(command);
  EXPECT_EQ(screen["met_at_start"], screen["baseline"]["hits"]);
  EXPECT_THAT(prose(command), ContainsRegex("[45][0-9].[0-9]% do so at step 0, by chance"));
  expect_warned(command + " --csv", "nothing of the long run");
}

TEST_F(PlainAnswers, AScreenRanksTheSoonestFirstAndShowsWhatUndoesAnEffect) {
  write("chain.rxs", "a -> b\nb -> c\nc -> goal\nenvironment {}^9.0");
  const nlohmann::json ranked = json("screen chain.rxs --target goal --forced 1")["ranked"];
  ASSERT_EQ(ranked.size(), 4U);
  for (std::size_t i = 0; i < ranked.size(); ++i) EXPECT_EQ(ranked[i]["first"], i);

  // Without `guard`, `brake` blocks the goal. Without both, nothing does.
  write("m.rxs", "s -> brake | guard\ns -> t\nt -> goal | brake\nenvironment {s, guard}^5.0");
  const std::string command = "screen m.rxs --target goal --knockouts 2 --exclude goal";
  EXPECT_EQ(json(command)["undoing"], nlohmann::json::parse(R"([{"knockout": ["brake", "guard"], "first": 2,
                                                                 "undoes": {"knockout": ["guard"], "first": null}}])"));
  EXPECT_THAT(prose(command),
              HasSubstr("Of 6 sets of changes, 5 prevent 'goal'. In each of these, one change does so "
                        "alone: knock out s, knock out guard or knock out t."));
}

TEST_F(PlainAnswers, AListedScreenClaimsNothingOfSetsThatItDidNotTry) {
  write("m.bnet", "targets, factors\nT, A & C\nB, B\n");
  const std::string text =
      prose("screen m.bnet --init A,B,C --target T --list " + write("l.txt", "A\nA, B\nB, C"));
  EXPECT_THAT(text, HasSubstr("No single change that was tried accounts for the other 1."));
  EXPECT_THAT(text, HasSubstr("nothing more than a part of them does"));
}

TEST_F(PlainAnswers, AnAnswerNamesTheRestrictionThatItRestsOn) {
  const std::string model = " examples/stress-response.bnet ";
  EXPECT_THAT(prose("intervene" + model + "--reach cycling --knockout growth"), HasSubstr("--allow-goal"));
  expect_warned("check" + model + "--property 'F G p21' --context '{damage}^4.0'", "the context stops");
}

TEST_F(PlainAnswers, TheUsersOwnChangesStand) {
  write("m.rxs", "c -> a\nb -> a\nenvironment {}^3.0");
  const nlohmann::json found = json("intervene m.rxs --reach a --knockout c")["interventions"];
  ASSERT_EQ(found.size(), 1U);
  EXPECT_EQ(found[0]["force"].dump(), R"(["b"])");
  EXPECT_EQ(json("intervene m.rxs --prevent a --force c")["interventions"].size(), 0U);
  EXPECT_EQ(json("screen m.rxs --target a --forced 1 --exclude a --knockout c")["results"].size(), 1U);
  expect_refused("screen m.rxs --target a --knockout c --list " + write("list.txt", "force c"), "never undoes");
}

TEST_F(PlainAnswers, ATreatmentThatNothingReadsHasNoDownstreamEffect) {
  const Outcome outcome = microtome("compare --force out " + write("m.bnet", "targets, factors\nout, sig\n"));
  EXPECT_EQ(outcome.exit, 0);
  EXPECT_THAT(outcome.out, HasSubstr("No downstream effect"));
  EXPECT_EQ(outcome.err, "");
}

TEST_F(PlainAnswers, AttractorsFromOneStartSaySo) {
  write("m.bnet", "targets, factors\na, !b\nb, !a\n");
  EXPECT_THAT(json("attractors m.bnet --async --init a")["summary"].get<std::string>(),
              HasSubstr("reachable from the given start"));
  EXPECT_THAT(prose("attractors m.bnet --async"), Not(HasSubstr("reachable")));
}

TEST_F(PlainAnswers, AConversionNamesWhatItLosesAndStaysValid) {
  write("spare.rxs", "a -> b\nentities spare\nenvironment {a}.0");
  for (const char* format : {"bioresolve", "brsim"})
    expect_warned(fmt::format("convert spare.rxs --to {}", format), "('spare')");
  expect_warned("convert -o m.sbml " + write("m.rxs", "s -> \"NF-kB\""), "'NF-kB' becomes NF_kB");
  expect_warned("convert -o m.sbml " + write("m.rxs",
                                             "s -> \"a\xEF\xBF\xBE"
                                             "b\""),
                "XML does not allow");
  EXPECT_EQ(microtome("run m.sbml").exit, 0);
}

TEST_F(PlainAnswers, AnyLabelCanBeDrawn) {
  write("m.rxs", "s -> " + std::string(30'000, 'x') + "\ninit s");
  for (const char* command : {"states m.rxs", "run m.rxs --steps 1", "conserved m.rxs"})
    EXPECT_EQ(microtome(std::string(command) + " --svg out.svg").exit, 0) << command;
}

}  // namespace
}  // namespace microtome::testing
