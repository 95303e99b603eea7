// `check`, `reduce` and `states` as a user meets them.

#include <fmt/core.h>
#include <gmock/gmock.h>

#include "helpers/cases.hpp"
#include "helpers/errors.hpp"
#include "rs/formats/phrases.hpp"
#include "rs/formats/readers.hpp"
#include "rs/model/notation.hpp"
#include "support/text.hpp"

namespace microtome::testing {
namespace {

using ::testing::Contains;
using ::testing::HasSubstr;
using ::testing::Not;

class CheckCommand : public ::testing::Test {
 protected:
  /// The result for the first property.
  nlohmann::json checked(const std::string& file, const std::string& property,
                         std::vector<std::string> options = {}) {
    options.insert(options.begin(), {"check", file, "--json", "--property", property});
    last_ = sandbox_.run(options);
    EXPECT_THAT(last_.out, Not("")) << last_.err;
    return last_.json()["results"][0];
  }
  std::string model(const std::string& text) { return sandbox_.write("model.rxs", text); }

  Sandbox sandbox_;
  Outcome last_;
};

TEST_F(CheckCommand, WitnessesReplayWithRun) {
  for (const char* engine : {"explicit", "sat", "dd"}) {
    for (const char* property : {"safe", "west-served", "EF complaint"}) {
      const nlohmann::json result =
          checked("examples/crossing.rxs", property, {"--engine", engine, "--witness", "w.rxs"});
      EXPECT_EQ(result["engine"], engine);
      EXPECT_EQ(sandbox_.shell(result["replay"].get<std::string>() + " --json").json()["steps"], result["steps"]);
      const std::string steps = std::to_string(result["steps"].size() - 1);
      EXPECT_EQ(sandbox_.run({"run", "w.rxs", "--steps", steps, "--json"}).json()["steps"].back()["result"],
                result["steps"].back()["result"]);
      EXPECT_FALSE(result["why"]["causes"].empty());
    }
  }
}

TEST_F(CheckCommand, TheExitCodeFollowsTheWorstVerdict) {
  EXPECT_EQ(sandbox_.run({"check", "examples/crossing.rxs"}).exit, 1);
  EXPECT_EQ(sandbox_.run({"check", "examples/crossing.rxs", "--property", "east-served"}).exit, 0);
  EXPECT_EQ(checked("examples/crossing.rxs", "safe", {"--steps", "2"})["cleared_steps"], 2);
  EXPECT_EQ(last_.exit, 3);
  EXPECT_EQ(sandbox_.run({"check", model("a -> b\ninit a\n")}).exit, 2);
  EXPECT_THAT(sandbox_.run({"check", "examples/crossing.rxs", "--property", "saef"}).err,
              HasSubstr("did you mean 'safe'"));
}

TEST_F(CheckCommand, FairnessRulesOutRuns) {
  const std::string file = model("a -> b\nenvironment rec X. any{a}.X\n");
  EXPECT_EQ(checked(file, "F b")["loop_start"], 0);
  EXPECT_EQ(checked(file, "F b", {"--fair", "a"})["verdict"], "holds");
  EXPECT_EQ(last_.err, "");
  checked(file, "F b", {"--fair", "a & !a"});
  EXPECT_THAT(last_.err, HasSubstr("no run meets the fairness assumptions"));
}

TEST_F(CheckCommand, WarnsOfVacuousProperties) {
  const std::string file = model("a -> b\nc -> d\nenvironment rec X. any{a}.X\n");
  for (const char* vacuous :
       {"AG (d -> AF b)", "G (d -> F b)", "always d -> b", "max X. [d] [b] ff & [true] X", "d -> AG b"}) {
    EXPECT_EQ(checked(file, vacuous)["verdict"], "holds");
    EXPECT_THAT(last_.err, HasSubstr("holds vacuously")) << vacuous;
  }
  EXPECT_EQ(checked(file, "G (a -> X b)")["verdict"], "holds");
  EXPECT_EQ(last_.err, "");
}

TEST_F(CheckCommand, AStoppedRunStaysInItsLastState) {
  const std::string file = model("a -> b\nenvironment {a}.0\n");
  EXPECT_EQ(checked(file, "F G b")["verdict"], "holds");
  EXPECT_EQ(checked(file, "G F !b")["stopped"], true);
  EXPECT_EQ(checked(file, "never b")["verdict"], "holds");
  EXPECT_THAT(last_.err, HasSubstr("a run stops in a state where b is true"));
}

TEST_F(CheckCommand, ALimitLeavesWhatWasEstablished) {
  const std::string file = model("a -> b\nenvironment {}^4000000000.{a}.{}.0\n");
  for (const char* engine : {"auto", "explicit", "sat", "dd"}) {
    const nlohmann::json result = checked(file, "never b", {"--engine", engine, "--time-limit", "0.25"});
    EXPECT_EQ(last_.exit, 3);
    EXPECT_THAT(result["summary"], HasSubstr("the time limit of 0.25 s was reached"));
    EXPECT_THAT(result["summary"], HasSubstr("o counterexample"));
  }
}

TEST_F(CheckCommand, FindsFaultsAmongInfinitelyManyStates) {
  const std::string file =
      model("a(x+1) + up -> a(x+2)\na(x+1) -> a(x+1)\ninit a\nenvironment rec X. any{up}.X\n");
  EXPECT_EQ(checked(file, "AG !(a >= 30)")["steps"].size(), 30U);
  EXPECT_THAT(checked(file, "AG a", {"--engine", "sat"})["summary"], HasSubstr("concentration levels"));
}

TEST_F(CheckCommand, ManyUncertainPartsStaySymbolic) {
  std::string text = "init a\na -> a\nmaybe key: a -> b\n";
  for (int i = 0; i < 60; ++i) text += fmt::format("maybe a -> c{0}\nc{0} + b -> d\n", i);
  const std::string file = model(text + "b -> d\nd + e -> f\n");
  EXPECT_EQ(checked(file, "AG (d -> b)")["verdict"], "holds");
  const nlohmann::json result = checked(file, "never d");
  EXPECT_EQ(result["depends_on"], nlohmann::json::parse(R"([{"reaction": 2}])"));
  EXPECT_EQ(last_.exit, 3);
}

TEST_F(CheckCommand, ParallelContextsStaySymbolicSlow) {
  std::vector<std::string> parts;
  std::vector<std::string> names;
  for (int i = 0; i < 70; ++i) {
    parts.push_back(fmt::format("(rec X. {{a{}}}.X + {{}}.X)", i));
    names.push_back(fmt::format("a{}", i));
  }
  std::string text = join(names, " + ") + " -> all\nenvironment " + join(parts, " | ") + "\n";
  for (const std::string& name : names) text += fmt::format("{0} -> seen-{0}\n", name);
  EXPECT_EQ(checked(model(text), "AG !all")["steps"].size(), 2U);
  EXPECT_EQ(checked("model.rxs", "AG EF all")["verdict"], "holds");
  EXPECT_EQ(sandbox_.run({"states", "model.rxs", "--json"}).json()["states"], "1180591620717411303424");
}

TEST_F(CheckCommand, ReduceWritesAModelWithTheSameVerdict) {
  const Outcome reduced =
      sandbox_.run({"reduce", "examples/crossing.rxs", "--property", "safe", "-o", "small.rxs", "--json"});
  EXPECT_EQ(reduced.json()["removed"],
            nlohmann::json::parse(R"({"entities": ["sound", "complaint"], "reactions": [9, 10]})"));
  EXPECT_EQ(checked("small.rxs", "safe")["steps"].size(),
            checked("examples/crossing.rxs", "safe")["steps"].size());
}

TEST_F(CheckCommand, StatesAreColouredByAnAssertion) {
  const std::string file = model("a -> b\nenvironment rec X. any{a}.X\n");
  EXPECT_EQ(sandbox_.run({"states", file, "--dot", "g.dot", "--colour", "b"}).exit, 0);
  EXPECT_THAT(sandbox_.read("g.dot"), HasSubstr(R"(s1 [label="{b}", style="rounded,filled")"));
  EXPECT_THAT(sandbox_.read("g.dot"), HasSubstr(R"(s0 -> s1 [label="{a}"])"));
  EXPECT_EQ(sandbox_.run({"states", file, "--dot", "g.dot", "--colour", "fired(1)"}).exit, 2);
}

TEST_F(CheckCommand, ExportsEachLogicToNusmv) {
  sandbox_.run({"check", "examples/crossing.rxs", "--nusmv", "m.smv"});
  const std::string text = sandbox_.read("m.smv");
  EXPECT_THAT(text, HasSubstr("next(due1_on_east) := D_grant_east;"));
  EXPECT_THAT(text, HasSubstr("CTLSPEC (AG (D_wait_east -> (AF D_on_east)))"));
  EXPECT_THAT(text, HasSubstr("LTLSPEC (G (D_wait_west -> (F D_on_west)))"));
  EXPECT_THAT(text, HasSubstr("INVARSPEC !"));
}

TEST_F(CheckCommand, DecidesErbbUnderFreeContextsSlow) {
  REQUIRE_CASES();
  const std::string file = case_path("reaction-systems/erbb-corrected.rsy");
  const rs::Model erbb = rs::read_brsim(Source::read(file));
  std::vector<rs::Amount> open;
  for (const rs::EntityId entity : rs::open_entities(erbb).members()) open.push_back({entity});
  ASSERT_EQ(open.size(), 47U);
  const auto free_context = [&] { return "rec X. any" + rs::written_set(erbb, open) + ".X"; };
  const std::string property = "AG !EGFR_EGFR_EGF_Lysosome";

  const nlohmann::json result = checked(file, property, {"--context", free_context()});
  EXPECT_EQ(result["verdict"], "fails");
  EXPECT_THAT(result["steps"].back()["result"], Contains("EGFR_EGFR_EGF_Lysosome"));
  const std::string fewer = std::to_string(result["steps"].size() - 2);
  EXPECT_EQ(checked(file, property, {"--context", free_context(), "--steps", fewer})["verdict"], "unknown");
  std::erase(open, rs::Amount{*erbb.entities.find("EGF")});
  EXPECT_EQ(checked(file, property, {"--context", free_context()})["verdict"], "holds");
}

TEST_F(CheckCommand, ProvesMutualExclusionOfTenProcessesSlow) {
  REQUIRE_CASES();
  std::vector<std::string> pairs;
  for (int i = 1; i <= 10; ++i) {
    for (int j = 1; j < i; ++j) pairs.push_back(fmt::format("in_{} & in_{}", j, i));
  }
  for (const char* engine : {"sat", "dd"}) {
    EXPECT_EQ(checked(case_path("bioresolve/mex10.pl"), "AG !(" + join(pairs, " | ") + ")",
                      {"--engine", engine})["verdict"],
              "holds");
  }
  EXPECT_EQ(checked(case_path("bioresolve/mex10.pl"), "EF in_10")["verdict"], "holds");
  EXPECT_EQ(sandbox_.run({"states", case_path("bioresolve/mex6.pl"), "--json"}).json()["states"], "319");
}

std::string formula_of_sentence(const std::string& sentence) {
  Warnings warnings;
  rs::Model model = rs::read_rxs(Source("m", "a + b -> c + is + IL-6\n"), warnings);
  return rs::written_formula(model, rs::read_property(model, Source("sentence", sentence)));
}

TEST(English, SentencesBecomeCtl) {
  const std::vector<std::pair<std::string, std::string>> sentences{
      {"c is never produced", "AX AG !c"},
      {"IL-6 is never present.", "AG !IL-6"},
      {"Whenever a is present and b is absent, eventually c is present.", "AG (a & !b -> AF c)"},
      {"whenever a is present, within 2 steps c is present", "AG (a -> c | AX (c | AX c))"},
      {"check sentence: for all paths, globally, a is equal to true implies for some path, in the next state, b "
       "is equal to 0.",
       "AG (a -> EX !b)"},
      {"a is present, for some path, until b is present or c is greater than 2", "E[a U (b | (c >= 3))]"},
      {"it is not true that for some path, in the future, a is present and b is not present", "!EF (a & !b)"},
      {"(a is eventually absent) and c is always lower than 2", "AF !a & AG !(c >= 2)"},
      {"is U a", "is U a"},
  };
  for (const auto& [sentence, formula] : sentences) EXPECT_EQ(formula_of_sentence(sentence), formula);
}

TEST(English, FaultsAreLocated) {
  const auto fault = [](const std::string& sentence) { return error_of([&] { formula_of_sentence(sentence); }); };
  EXPECT_THAT(fault("a is never seen"), HasSubstr("1:12: expected 'present'"));
  EXPECT_THAT(fault("a is present"), HasSubstr("does not say when"));
  EXPECT_THAT(fault("zz is never produced"), HasSubstr("1:1: unknown entity 'zz'"));
  EXPECT_THAT(fault("for all paths, sometimes, a is present"), HasSubstr("1:16: expected 'globally'"));
}

}  // namespace
}  // namespace microtome::testing
