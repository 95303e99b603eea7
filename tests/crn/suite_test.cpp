#include <gmock/gmock.h>

#include "crn/formats/tables.hpp"
#include "crn/formats/tsl_reader.hpp"
#include "crn/networks.hpp"
#include "crn/suite/plan.hpp"
#include "helpers/cases.hpp"
#include "helpers/errors.hpp"
#include "support/statistics.hpp"
#include "support/text.hpp"

namespace microtome::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using Faults = std::vector<std::pair<std::string, std::string>>;

crn::Suite two_input_suite(const std::string& test = "FG(Y == 0)") {
  return suite_from("inputs X1, X2\ntest t: " + test);
}

TEST(SuiteReader, TellsTheFourKindsApart) {
  const crn::Suite suite = suite_from(R"(
    inputs X1, X2   # a comment
    outputs Y
    let gap = X1 - X2
    let over = X1 == 0 & (Y + 1) * 2 > 0
    test a: gap[0] >= 0 ->   # it goes on
        FG(Y[t] == gap[0])
    test b: F[0,5] over
    test c: gap'[0] > gap[0] -> FG(Y' >= Y) with probability 0.9
    test d: #[F over'] >= #[F over] & TIME(over) < 9 with noise 2, ties fail
  )");
  EXPECT_THAT(texts_of(suite.tests, [](const crn::Test& test) { return crn::name_of(test.kind); }),
              ElementsAre("functional", "internal", "metamorphic", "hyper"));
  EXPECT_EQ(suite.tests[0].text, "gap[0] >= 0 -> FG(Y[t] == gap[0])");
  EXPECT_EQ(suite.tests[2].probability, 0.9);
  EXPECT_EQ(suite.tests[3].probes.size(), 3);
  EXPECT_EQ(suite.tests[3].probes[0].copies, crn::Copies::FollowUp);
  EXPECT_FALSE(suite.tests[3].ties_pass);
}

TEST(SuiteReader, LocatesFaults) {
  std::string many = "test t: true";
  for (int i = 0; i < 13; ++i) many += fmt::format(" & F Y == {}", i);
  std::string doubling = "let a0 = Y + Y\n";
  for (int i = 0; i < 30; ++i) doubling += fmt::format("let a{} = a{} + a{}\n", i + 1, i, i);
  for (const auto& [text, fault] : Faults{{"test t: FG(y == 0)", "1:12: unknown species 'y' | did you mean 'Y'?"},
                                          {"test t: FG(Y)", "1:13: expected a comparison"},
                                          {"test t: FG[Y == 0]", "round brackets"},
                                          {"test t: FG(Y[3] == 0)", "1:14: expected 0"},
                                          {"test t: FG(Y == 0\ntest u: true", "1:18: expected ')'"},
                                          {"test t: F Y > 0\ntest t: F Y > 1", "2:6: there is already a test 't'"},
                                          {"tset t: F Y > 0", "did you mean 'test'"},
                                          {"inputs X1\ntest t: X2'[0] > 1 -> F Y > 0", "X2 is not an input"},
                                          {"test t: #[F Y > 0] > Y", "belong inside #[...]"},
                                          {"test t: #[#[F Y > 0] > 1] > 1", "inside each other"},
                                          {"test t: TIME(F Y > 0) > 1", "a condition on one state"},
                                          {"test t: F Y > 0 with ties pass", "only for a hyper test"},
                                          {"test t: F Y > 0 with probability 2", "strictly between"},
                                          {"test t: F[0,1] X Y > 0", "cannot have both"},
                                          {"test t: AG Y > 0", "no E or A"},
                                          {"let Y = 1", "is taken"},
                                          {"runs 0", "at least 1"},
                                          {"inputs X1", "no tests"},
                                          {many, "up to 12 temporal operators"},
                                          {doubling, "limit of 2000 terms"},
                                          {"test t: F " + std::string(1000, '(') + "Y > 0", "nested deeper"}}) {
    EXPECT_THAT(error_of([&] { suite_from(text); }), HasSubstr(fault)) << text;
  }
}

std::optional<std::vector<double>> follow_up_of(const std::string& precondition, std::vector<double> inputs) {
  const crn::Suite suite = two_input_suite(precondition + " -> FG(Y' > Y)");
  const auto found = crn::meet_precondition(suite, suite.tests[0], {std::move(inputs)}, {}, crn::Prefer::Smallest);
  return found ? std::optional(found->follow_up) : std::nullopt;
}

TEST(FollowUp, IsSolvedFromThePrecondition) {
  using ::testing::Optional;
  EXPECT_THAT(follow_up_of("X1'[0] == 2 * X1[0] + 1", {1e9, 7}), Optional(ElementsAre(2e9 + 1, 7)));
  EXPECT_THAT(follow_up_of("X1'[0] == X2[0] & X2'[0] == X1[0]", {3, 7}), Optional(ElementsAre(7, 3)));
  EXPECT_THAT(follow_up_of("X1[0] > X2'[0] > X2[0]", {9, 7}), Optional(ElementsAre(9, 8)));
  EXPECT_THAT(follow_up_of("X1'[0] + X2'[0] == 30 & X1'[0] == 2 * X2'[0]", {0, 0}), Optional(ElementsAre(20, 10)));
  EXPECT_THAT(follow_up_of("X1'[0] ^ 2 == X1[0]", {144, 0}), Optional(ElementsAre(12, 0)));
  EXPECT_THAT(follow_up_of("X1'[0] < 0 | X1'[0] > 1e6", {1, 0}), Optional(ElementsAre(1e6 + 1, 0)));
  EXPECT_EQ(follow_up_of("X1[0] > X2'[0] > X2[0]", {8, 7}), std::nullopt);
  EXPECT_EQ(follow_up_of("2 * X1'[0] == X1[0]", {7, 0}), std::nullopt);
}

TEST(FollowUp, IsFoundWheneverTryingEveryCountFindsOne) {
  Random random(1);
  int solvable = 0;
  for (int round = 0; round < 300; ++round) {
    std::string precondition = "X1'[0] <= 12 & X2'[0] <= 12";
    for (int i = 0; i < 2; ++i) {
      const auto small = [&] { return static_cast<int>(random.below(7)) - 3; };
      precondition += fmt::format(" & {} * X1'[0] + {} * X2'[0] {} {} * X1[0]", small(), small(),
                                  std::array{"<", "<=", "==", ">", "!="}[random.below(5)], small());
    }
    const crn::Suite suite = two_input_suite(precondition + " -> FG(Y' > Y)");
    bool exists = false;
    for (int one = 0; one <= 12; ++one) {
      for (int two = 0; two <= 12; ++two)
        exists = exists || holds(suite.tests[0].precondition, suite.valuation({{5, 0}, {1.0 * one, 1.0 * two}}));
    }
    ASSERT_EQ(crn::meet_precondition(suite, suite.tests[0], {{5, 0}}, {}).has_value(), exists) << precondition;
    solvable += exists ? 1 : 0;
  }
  EXPECT_THAT(solvable, ::testing::AllOf(::testing::Gt(50), ::testing::Lt(250)));
}

std::vector<crn::Case> tsl_frames(const std::string& text, const crn::Suite& suite = two_input_suite()) {
  return crn::draw_frames(suite, crn::read_tsl(Source("test.tsl", text), suite), Budget());
}

TEST(Partition, FollowsValuesConditionsAndSingles) {
  const auto frames = tsl_frames(R"(Parameters:
    X1:
      None.  [value 0] [property empty]
      Few.   [value odd 2..4]
      Huge.  [value 5000] [single]
    X2:
      one.
      max.   [if !empty]
    Cap:
      30.)");
  const crn::Suite suite = two_input_suite();
  EXPECT_THAT(texts_of(frames, [&](const crn::Case& frame) { return frame.frame + " " + suite.case_text(frame); }),
              ElementsAre("None/one/30 X1=0,X2=1", "Few/one/30 X1=3,X2=1", "Few/max/30 X1=3,X2=30",
                          "Huge/one/30 X1=5000,X2=1"));
}

TEST(Partition, LocatesFaults) {
  for (const auto& [text, fault] : Faults{{"X1:\n Tiny.", "2:2: the choice 'Tiny' is not bound"},
                                          {"X1:\n Not zero.", "is not bound"},
                                          {"X3:\n 5.", "1:1: the category 'X3' is not an input"},
                                          {"X1:\n a. [value even 3..3]", "no count fits"},
                                          {"X1:\n odd. [if big]", "2:11: no choice above has the property 'big'"},
                                          {"X1:\n odd. [value 3", "expected"},
                                          {"even.", "in no category"},
                                          {"", "no category for an input"}}) {
    EXPECT_THAT(error_of([&] { tsl_frames(text); }), HasSubstr(fault)) << text;
  }
}

TEST(Partition, ThePapersOwnFilesGiveItsFrames) {
  REQUIRE_CASES();
  const auto count = [](const std::string& name, const crn::Suite& suite) {
    return tsl_frames(read_whole(case_path("crn/chemtest/" + name + "TSL.txt")), suite).size();
  };
  EXPECT_EQ(count("Subtraction", two_input_suite()), 46);
  EXPECT_EQ(count("ApproxMajority", two_input_suite()), 190);
  EXPECT_EQ(count("Hailstone", suite_from("inputs X1\ntest t: F Y > 0")), 10);
}

TEST(Partition, TheDefaultCoversTheEndsAndStaysSmallForManyInputs) {
  const auto frames = crn::draw_default_frames(two_input_suite(), Budget());
  for (const std::vector<double>& corner : {std::vector<double>{0, 0}, {1, 0}, {0, 200}, {200, 200}}) {
    EXPECT_EQ(std::ranges::count(frames, corner, &crn::Case::inputs), 1);
  }
  const crn::Suite wide =
      suite_from("inputs a, b, c, d, e, f, g, h\ntest t: F a > 0", "a + b + c + d -> e + f + g + h");
  EXPECT_THAT(crn::draw_default_frames(wide, Budget()).size(),
              ::testing::AllOf(::testing::Gt(300), ::testing::Le(400)));
}

TEST(CaseTable, LocatesFaults) {
  const crn::Suite suite = two_input_suite();
  for (const auto& [text, fault] : Faults{{"X1,X3\n1,2", "no column 'X2'"},
                                          {"X1,X2\n1,-2", "2:3: expected a number of molecules"},
                                          {"X1,X2\n1,2.5", "must be whole"},
                                          {"X1,X2\n1,", "no number"},
                                          {"X1,X2\n1,2,3", "this row has 3 cells"},
                                          {"X1,X2,X1\n1,2,3", "two columns"},
                                          {"test,X1,X2\nu,1,2", "no test 'u'"},
                                          {"X1,X2\n", "a row below"}}) {
    Warnings warnings;
    EXPECT_THAT(error_of([&] { crn::read_case_table(Source("c.csv", text), suite, {}, warnings); }),
                HasSubstr(fault));
  }
}

TEST(Statistics, MatchesKnownWilsonIntervals) {
  const Range some = confidence_interval(81, 263, 0.95);
  EXPECT_NEAR(some.least, 0.2553, 1e-4);
  EXPECT_NEAR(some.most, 0.3662, 1e-4);
  EXPECT_NEAR(confidence_interval(0, 20, 0.95).most, 0.1611, 1e-4);
  const auto runs = static_cast<std::uint64_t>(runs_to_show(0.99, 0.999999));
  EXPECT_GE(confidence_interval(runs, runs, 0.999999).least, 0.99);
  EXPECT_LT(confidence_interval(runs - 1, runs - 1, 0.999999).least, 0.99);
}

TEST(Partitions, SinglesAndErrorsGetOrdinaryPartners) {
  const crn::Suite suite = two_input_suite();
  const auto frames = [&](const std::string& text) {
    const auto cases = crn::draw_frames(suite, crn::read_tsl(Source("p.tsl", text), suite), Budget());
    return join(texts_of(cases, [](const crn::Case& one) { return one.frame; }), " ");
  };
  EXPECT_EQ(frames("X1:\n999. [error]\n1.\nX2:\n888. [error]\n2.\n"), "1/2 999/2 1/888");
  EXPECT_EQ(frames("X1:\n1.\n2.\nX2:\n7. [single]\n"), "1 2 1/7");
  EXPECT_EQ(frames("X1:\n1. [property p]\n2. [property p]\n3.\n4.\nX2:\n7. [if p] [single] [else]\n"),
            "1 2 3/7 4/7 1/7");
  EXPECT_EQ(frames("X1:\n1.\n2. [single] [property p]\nX2:\n5.\n7. [if p] [single]\n"), "1/5 2/5 2/7");
  for (const char* text : {"X1:\nx. [value 1 5]\n", "X1:\nsmall large.\n", "X1:\nx. [value even odd]\n",
                           "X1:\n1.\nX2:\n", "X2:\nX1:\n1.\n"})
    EXPECT_THROW(frames(text), InputError) << text;
}

}  // namespace
}  // namespace microtome::testing
