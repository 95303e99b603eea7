// The worked examples of Brodo, Bruni and Falaschi (2024), through the program.

#include <gmock/gmock.h>

#include "helpers/cases.hpp"
#include "helpers/reaction_systems.hpp"

namespace microtome::testing {
namespace {

class PaperExample : public ::testing::Test {
 protected:
  Outcome run(const std::string& model, std::vector<std::string> arguments) const {
    arguments.insert(arguments.begin() + 1, {sandbox.write("model.rxs", model), "--json"});
    return sandbox.run(arguments);
  }

  Sandbox sandbox;
  const std::string first = "r1: a -> b + c | d\nr2: a + c -> d | d\nenvironment {a, b}^3.0\n";
  static std::string timed(const std::array<std::string, 4>& delays) {
    return "a -> b | b" + delays[0] + "\nb -> a | a" + delays[1] + "\na + c -> d | b" + delays[2] +
           "\nd -> c | a" + delays[3] + "\nenvironment {a, c}.{}.{}.0\n";
  }
};

TEST_F(PaperExample, OneToFiveRun) {
  EXPECT_EQ(outline_of(run(first, {"run"})), ". + a b -> 1 / b c + a b -> 1 2 / b c d + a b / .");
}

TEST_F(PaperExample, ThreeHasItsLabels) {
  const nlohmann::json steps = run(first, {"run", "--labels"}).json()["steps"];
  const auto label = [&](int i) {
    return nlohmann::json{steps[i]["reactants"], steps[i]["inhibitors"], steps[i]["products"]}.dump();
  };
  EXPECT_EQ(label(0), R"([["a"],["c","d"],["b","c"]])");
  EXPECT_EQ(label(1), R"([["a","c"],["d"],["b","c","d"]])");
  EXPECT_EQ(label(2), R"([["d"],[],[]])");
}

TEST_F(PaperExample, SixSlicesFromAMark) {
  const Outcome outcome = run(first, {"slice", "--mark", "d", "--at", "2"});
  EXPECT_EQ(outline_of(outcome), ". + a -> 1 / c + a -> 2 / d");
  EXPECT_EQ(outcome.exit, 0);
  EXPECT_EQ(run(first, {"slice", "--mark", "d"}).json()["at"], 2);
}

TEST_F(PaperExample, AlgorithmTwoNeedsNoContext) {
  EXPECT_EQ(outline_of(run("a -> b + e\nb -> c\ne -> f\ninit a, z", {"slice", "--mark", "c"})),
            "a -> 1 / b -> 2 / c");
}

TEST_F(PaperExample, TenSlicesFromAMonitor) {
  const std::string assertion = "({b} <= C & !({d} <= R))";
  const Outcome outcome =
      run(first, {"slice", "--monitor", "max X. ([" + assertion + "] X & [!" + assertion + "] ff{d})"});
  EXPECT_EQ(outline_of(outcome), ". + a -> 1 / c + a -> 2 / d");
  EXPECT_EQ(outcome.exit, 1);
}

TEST_F(PaperExample, ThirteenRunsBothTimedSystems) {
  EXPECT_EQ(outline_of(run(timed({" after 1", "", "", " after 1"}), {"run"})),
            ". + a c -> 1 3 / b^1 d -> 4 / b c^1 -> 2 / a c");
  EXPECT_EQ(outline_of(run(timed({"", " after 1", " after 1", ""}), {"run"})),
            ". + a c -> 1 3 / b d^1 -> 2 / a^1 d -> 4 / a c");
}

TEST_F(PaperExample, FourteenSlicesThroughADelay) {
  EXPECT_EQ(outline_of(run(timed({" after 1", "", "", " after 1"}), {"slice", "--mark", "b", "--at", "2"})),
            ". + a -> 1 / b^1 / b");
}

TEST_F(PaperExample, FifteenAndSixteenHaveLevels) {
  const std::string model = "a(x+1) -> c(x+1) | b(2)";
  EXPECT_EQ(outline_of(run(model, {"run", "--context", "{a(3), b(2)}.0"})), ". + a(3) b(2) / .");
  EXPECT_EQ(outline_of(run(model, {"run", "--context", "{a(3), b(1)}.0"})), ". + a(3) b -> 1 / c(3)");
  EXPECT_EQ(outline_of(run(model, {"slice", "--context", "{a(3), b(1)}.0", "--mark", "c(3)"})),
            ". + a(3) -> 1 / c(3)");
}

TEST_F(PaperExample, SeventeenKeepsMoreForALowerMark) {
  const std::string model =
      "a(x+1) + c(x+1) -> c(x+1) | b(3)\na(x+4) -> c(x+1) + a(x+1) | b(2)\nc(x+1) -> c(x+2) | b(1)\n"
      "environment {a(5), c(3), b(1)}.{a(2)}.{}.0";
  EXPECT_EQ(outline_of(run(model, {"slice", "--mark", "c(4)", "--at", "2"})),
            ". + a(3) c(3) -> 1 / c(3) -> 3 / c(4)");
  EXPECT_EQ(outline_of(run(model, {"slice", "--mark", "c(2)", "--at", "2"})),
            ". + a(5) c(3) -> 1 2 / a(2) c(3) -> 1 3 / c(2)");
}

TEST_F(PaperExample, TwelveFindsTheLysosomeInErbB) {
  REQUIRE_CASES();
  const Outcome outcome = sandbox.run({"slice", case_path("reaction-systems/erbb-corrected.rsy"), "--monitor",
                                       "never EGFR_EGFR_EGF_Lysosome", "--json"});
  const nlohmann::json slice = outcome.json();
  EXPECT_EQ(outcome.exit, 1);
  EXPECT_EQ(slice["at"], 11);
  EXPECT_EQ(slice["steps"][8]["fired"].dump(), "[1558,1574,2456,3276,5573]");
  EXPECT_EQ(slice["steps"][9]["fired"].dump(), "[91,1556,3008,3279,5599]");
  EXPECT_EQ(slice["steps"][10]["fired"].dump(), "[1554]");
}

TEST(Brsim, EveryExpectedResultMatches) {
  REQUIRE_CASES();
  const Sandbox sandbox;
  const std::map<std::string, std::vector<std::string>> inputs{
      {"example-plain", {"example-plain.rs"}},
      {"example-arrow", {"example-arrow.rs"}},
      {"example-ctx", {"example-plain.rs", "example.ctx"}},
      {"hsr-stress", {"hsr.rs", "hsr-stress.ctx"}},
      {"hsr-nostress", {"hsr.rs", "hsr-nostress.ctx"}}};
  const auto files = case_files("reaction-systems/expected", ".results.txt");
  EXPECT_EQ(files.size(), 9U);
  for (const auto& expected : files) {
    const std::string name = expected.stem().stem();
    const auto own = inputs.contains(name) ? inputs.at(name) : std::vector{name + ".rsy"};
    std::vector<std::string> arguments{"run", case_path("reaction-systems/" + own[0]), "--results"};
    if (own.size() > 1) arguments.insert(arguments.end(), {"--context", case_path("reaction-systems/" + own[1])});
    EXPECT_TRUE(sandbox.run(arguments).out == read_whole(expected)) << name;
  }
}

}  // namespace
}  // namespace microtome::testing
