// Nothing can give a multi-valued species level 2 without level 1.
#include "helpers/commands.hpp"
#include "helpers/sbml.hpp"

namespace microtome::testing {
namespace {

using ::testing::HasSubstr;

/// The input I has three levels, and X follows it. Low and High read them, so a broken state shows as High &&
/// !Low.
class SpeciesLevels : public CommandTest {
 protected:
  SpeciesLevels() {
    write("m.sbml",
          qual_sbml({"qual:id='I' qual:maxLevel='3'", "qual:id='X' qual:maxLevel='2'", "qual:id='Low'",
                     "qual:id='High'"},
                    {{"X", {{"I == 1", 1}, {"I >= 2", 2}}}, {"Low", {{"I >= 1", 1}}}, {"High", {{"I >= 2", 1}}}}));
  }

  const std::string broken_ = "'(I_b2 & !I_b1) | (I_b3 & !I_b2) | (X_b2 & !X_b1)'";
  const std::string never_broken_ = " --property 'G !((High & !Low) | '" + broken_ + "')'";
};

TEST_F(SpeciesLevels, NoContextBreaksThem) {
  write("c.csv", "I_b3,X_b2\n1,0\n0,1\n");
  write("c.txt", "I_b2\n.\nX_b2\n");
  for (const char* context : {"'rec K. any{I_b1, I_b2}.K'", "'rec K. any{I_b3, X_b2, Low}.K'",
                              "'{I_b2}^2.any{I_b3}^3.0'", "c.csv", "c.txt", "'rec K. any{I_b1}.K' --init I_b3"}) {
    for (const char* engine : {"explicit", "sat", "dd"}) {
      const std::string command = fmt::format("check m.sbml --engine {} --context {}", engine, context);
      EXPECT_EQ(microtome(command + never_broken_).exit, 0) << command;
    }
  }
  EXPECT_EQ(
      microtome("check m.sbml --context 'rec K. any{I_b2}.K' --property 'AG EF High' --property 'AG EF !Low'")
          .exit,
      0);
  EXPECT_THAT(sandbox_.shell("microtome step m.sbml", "give I_b2\n").out, HasSubstr("High, I>=2, Low"));
}

TEST_F(SpeciesLevels, OneLevelIsWrittenTheSameWayEverywhere) {
  for (int held = 0; held <= 3; ++held) {
    for (int level = 0; level <= 3; ++level) {
      const nlohmann::json results =
          json(fmt::format("check m.sbml --force I={0} --property 'AG I = {1}' --property 'AG I != {1}' "
                           "--property 'AG I < {1}' --property 'AG I <= {1}'",
                           held, level))["results"];
      const std::array expected{held == level, held != level, held < level, held <= level};
      for (std::size_t i = 0; i < expected.size(); ++i)
        EXPECT_EQ(results[i]["verdict"] == "holds", expected[i]) << held << results[i]["name"];
    }
  }
  expect_refused("check m.sbml --property 'EF X = 3'", "a level");
  write("m.rxs", "a(2) -> b(2)\nenvironment {a(2)}.{}.0");
  EXPECT_EQ(microtome("check m.rxs --property 'EF b = 2' --property 'AG b != 1' --property 'AG b < 3'").exit, 0);
}

TEST_F(SpeciesLevels, NoScreenOrInterventionBreaksThem) {
  write("list.txt", "force I_b3\nsupply I_b2\nI_b1\nforce X_b2, I_b2\n");
  for (const char* changes :
       {"--knockouts 2 --init I_b3", "--forced 2", "--withheld 1 --context 'rec K. {I_b3}.K'", "--list list.txt",
        "--random-starts 200 --knockouts 1", "--random-contexts 200 --withheld 1", "--forced 1 --knockout I_b2"}) {
    const nlohmann::json screen = json(fmt::format("screen m.sbml --steps 5 --target {} {}", broken_, changes));
    EXPECT_FALSE(screen["results"].empty()) << changes;
    for (const nlohmann::json& row : screen["results"]) EXPECT_TRUE(row["first"].is_null()) << changes << row;
  }
  for (const char* scope : {"--steps 5", "--all-contexts"}) {
    const std::string command = fmt::format(
        "intervene m.sbml --reach {} --by knockout,force,context --size 2 --allow-goal {}", broken_, scope);
    EXPECT_EQ(json(command)["interventions"].size(), 0U) << scope;
  }
  expect_refused("screen m.sbml --target High --list " + write("list.txt", "force I_b2, I_b1"),
                 "both gives and takes away");
}

TEST_F(SpeciesLevels, AttractorsAreSoughtAmongRealStates) {
  // The input I has four values, and each gives one fixed point.
  EXPECT_THAT(prose("attractors m.sbml --async"),
              HasSubstr("4 fixed points and 0 cyclic attractors, over all values of 1 input"));
  EXPECT_EQ(json("attractors m.sbml")["attractors"].size(), 4U);
}

TEST_F(SpeciesLevels, AConvertedModelHasNoAttractorThatBreaksThem) {
  for (const char* file : {"out.bnet", "out.rxs", "out.sbml"}) {
    expect_warned(fmt::format("convert m.sbml -o {}", file), "each level becomes a node");
    for (const char* update : {"", "--async"})
      EXPECT_EQ(json(fmt::format("attractors {} {}", file, update))["attractors"].size(), 4U) << file << update;
  }
  microtome("convert m.sbml --context 'rec K. any{I_b2, I_b3}.K' -o out.rxs");
  EXPECT_EQ(microtome("check out.rxs" + never_broken_).exit, 0);
}

}  // namespace
}  // namespace microtome::testing
