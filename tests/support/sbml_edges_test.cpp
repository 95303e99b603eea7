// SBML files that libSBML reads as another model, or that a simulator could take for one.
#include "helpers/commands.hpp"
#include "helpers/sbml.hpp"

namespace microtome::testing {
namespace {

using ::testing::HasSubstr;

std::string replaced(std::string text, const std::string& old, const std::string& made) {
  return text.replace(text.find(old), old.size(), made);
}

std::string sbml_event(const std::string& trigger, const std::vector<std::pair<std::string, std::string>>& sets,
                       const std::string& priority = "") {
  std::string text = fmt::format(
      "<event useValuesFromTriggerTime='true'><trigger initialValue='false' persistent='false'>{}</trigger>",
      mathml(trigger));
  if (!priority.empty()) text += "<priority>" + mathml(priority) + "</priority>";
  text += "<listOfEventAssignments>";
  for (const auto& [name, value] : sets)
    text += fmt::format("<eventAssignment variable='{}'>{}</eventAssignment>", name, mathml(value));
  return text + "</listOfEventAssignments></event>";
}

class SbmlEdges : public CommandTest {
 protected:
  std::string with_events(const std::vector<std::string>& species, const std::string& events) const {
    return write("m.xml", core_sbml(species, "<listOfEvents>" + events + "</listOfEvents>"));
  }
  double last(const std::string& command, const std::string& figure, const std::string& species) const {
    return json(command)[figure][species].back();
  }

  const std::string decay_ = core_sbml({"A=10", "B=0"}, sbml_reaction("A", "B", "A"));
  const std::string follower_ =
      qual_sbml({"qual:id='A' qual:maxLevel='1' qual:initialLevel='1'", "qual:id='B' qual:maxLevel='1'"},
                {{"B", {{"A == 1", 1}}}});
};

TEST_F(SbmlEdges, LibSbmlSeesEveryCharacterAsItWas) {
  write("m.sbml", replaced(follower_, "qual:id='B'", "qual:id='B' qual:name=\"the “active” form\u0093\""));
  EXPECT_THAT(microtome("run m.sbml --steps 1").out, HasSubstr("the “active” form"));
  EXPECT_EQ(
      microtome("screen m.sbml --target B --knockouts 1 --shard 1/1 -o 1.json && microtome merge 1.json").out,
      microtome("screen m.sbml --target B --knockouts 1").out);
}

TEST_F(SbmlEdges, NoErrorThatChangesTheModelIsDropped) {
  for (const auto& [text, message] : std::vector<std::pair<std::string, std::string>>{
           {replaced(follower_, "resultLevel='0'", "resultLevel='0.0'"), "'resultLevel'"},
           {replaced(follower_, "initialLevel='1'", "initialLevel='1.0'"), "'initialLevel'"},
           {replaced(follower_, "qual:initialLevel", "qual:initialLevl"), "did you mean 'initialLevel'"},
           {replaced(decay_, "stoichiometry", "stochiometry"), "did you mean 'stoichiometry'"},
           {replaced(decay_, "stoichiometry='1'", "stoichiometry='two'"), "not valid"},
           {replaced(decay_, "boundaryCondition='false'", "boundaryCondition='yes'"), "not valid"},
           {replaced(replaced(decay_, "<listOfProducts>", "<listOfProduct>"), "</listOfProducts>",
                     "</listOfProduct>"),
            "not valid"},
           {replaced(decay_, "</kineticLaw>",
                     "<listOfParameters><parameter id='k' value='1'/></listOfParameters></kineticLaw>"),
            "localParameter"}}) {
    expect_refused("run " + write("m.xml", text), message);
  }
  expect_warned("run " + write("m.xml", replaced(decay_, "boundaryCondition='false'", "")),
                "is taken to be false");
  expect_warned("run " + write("m.xml", replaced(decay_, "id='r'", "id='r' colour='red'")), "'colour'");
}

TEST_F(SbmlEdges, AWideSumIsReadOrRefusedWithoutRecursion) {
  const auto sum_of = [&](int operands) {
    std::string sum = "<apply><plus/>";
    for (int i = 0; i < operands; ++i) sum += "<ci>A</ci>";
    return write("m.xml", core_sbml({"A=1", "B=0"}, sbml_reaction("", "B", sum + "</apply>")));
  };
  EXPECT_NEAR(last("run --time 1 --runs 100 " + sum_of(450), "mean", "B"), 450, 10);
  expect_refused("run " + sum_of(200'000), "limit of 2000 terms");
}

TEST_F(SbmlEdges, ANetRateGoesOnFluctuatingAtItsEquilibrium) {
  write("m.xml", core_sbml({"A=200"}, sbml_reaction("A", "", "2 * (A - 100)", true)));
  EXPECT_NEAR(last("run m.xml --time 5 --runs 400", "mean", "A"), 100, 2);
  EXPECT_NEAR(last("run m.xml --time 5 --runs 400", "sd", "A"), 10, 1.5);
}

TEST_F(SbmlEdges, ChanceDecidesBetweenEventsOfEqualPriority) {
  const auto claim = [](const std::string& name, const std::string& priority) {
    return sbml_event("time >= 1 && done == 0", {{name, "1"}, {"done", "1"}}, priority);
  };
  const std::string run = "run --time 2 --runs 3000 " +
                          with_events({"A=0", "B=0", "C=0", "D=0", "done=0"},
                                      claim("D", "1") + claim("A", "2") + claim("B", "2") + claim("C", "2"));
  for (const char* tied : {"A", "B", "C"}) EXPECT_NEAR(last(run, "mean", tied), 1.0 / 3, 0.04);
  EXPECT_EQ(last(run, "mean", "D"), 0);
  EXPECT_EQ(microtome(run).err, "");
}

TEST_F(SbmlEdges, ALogarithmOrRootThatIsWholeMeetsItsThreshold) {
  for (const char* trigger : {"log10(A) >= 3", "root(3, A) >= 10", "log(5, A / 8) <= 3"})
    EXPECT_EQ(
        last("run --time 1 " + with_events({"A=1000", "B=0"}, sbml_event(trigger, {{"B", "1"}})), "mean", "B"), 1)
        << trigger;
}

TEST_F(SbmlEdges, WhatChangesALawOrAnAmountIsSaid) {
  expect_warned("run " + with_events({"A=3"}, sbml_event("time >= 1", {{"A", "0.4"}})), "0.4, which is rounded");
  expect_warned("run " + with_events({"A=3"}, sbml_event("time >= 1", {{"A", "A / 2"}})), "rounded");
  EXPECT_EQ(microtome("run " + with_events({"A=3"}, sbml_event("time >= 1", {{"A", "floor(A / 2) + 1"}}))).err,
            "");
  expect_warned("run --mass-action " + write("m.xml", core_sbml({"A=20"}, sbml_reaction("A", "", "1"))),
                "in 'A' from 0 to 1");
  EXPECT_EQ(microtome("run --mass-action " + write("m.xml", decay_)).err, "");
}

TEST_F(SbmlEdges, ALimitOnFiringsNamesItsCause) {
  EXPECT_THAT(microtome("run --max-firings 1000 " + write("m.crn", "A -> B\nB -> 0\ninit A = 900")).err,
              HasSubstr("too many molecules"));
  EXPECT_THAT(microtome("run --max-firings 1000 " + write("m.crn", "A <-> B\ninit A = 900")).err,
              HasSubstr("for ever"));
}

TEST_F(SbmlEdges, ConditionsMeanWhatTheyDoInOtherTools) {
  const auto results = [&](const std::string& first, const QualTransition& transition) {
    write("m.sbml", qual_sbml({"qual:id='A'", "qual:id='B'"}, {transition}));
    return microtome("run m.sbml --steps 1 --results --init " + first).out;
  };
  const QualTransition bare{"B",
                            {{"in", 1}},
                            0,
                            "<qual:input qual:id='in' qual:qualitativeSpecies='A' qual:thresholdLevel='1' "
                            "qual:transitionEffect='none'/>"};
  EXPECT_EQ(results(".", bare) + results("A", bare), ".\nA B\n");
  const QualTransition implies{"B", {{"<apply><implies/><ci>A</ci><ci>B</ci></apply>", 1}}};
  EXPECT_EQ(results(".", implies) + results("A", implies), "B\nA\n");
  for (const char* level_two : {"A >= 2", "1 < A", "A == 2"})
    EXPECT_EQ(results("A_b2", {"B", {{level_two, 1}}}) + results("A_b1", {"B", {{level_two, 1}}}),
              "A_b1 A_b2 B\nA_b1\n");
}

TEST_F(SbmlEdges, TermsThatPullALevelBothWaysAreRefused) {
  const auto with_terms = [&](const std::string& down, const std::string& up) {
    return write("m.sbml", qual_sbml({"qual:id='A' qual:maxLevel='2'", "qual:id='B'", "qual:id='X'"},
                                     {{"X", {{down, 0}, {up, 2}}, 1}}));
  };
  expect_refused("run " + with_terms("A == 1", "B == 1"), "can hold at once");
  EXPECT_THAT(microtome("run " + with_terms("A == 0", "A == 2")).err, ::testing::Not(HasSubstr("at once")));
}

}  // namespace
}  // namespace microtome::testing
