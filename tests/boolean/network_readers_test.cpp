#include <gmock/gmock.h>

#include "helpers/cases.hpp"
#include "helpers/errors.hpp"
#include "helpers/reaction_systems.hpp"
#include "rs/sim/simulator.hpp"
#include "support/scanner.hpp"
#include "support/text.hpp"

namespace microtome::testing {
namespace {

using ::testing::HasSubstr;
using ::testing::StartsWith;

/// Evaluates a rule of &, |, ! and brackets straight from its text, on 64 states at once.
Word evaluate_rule(std::string_view rule, const std::function<Word(std::string_view)>& value_of) {
  struct Bracket {
    Word any = 0;
    Word all = ~Word{0};
    bool negated = false;
  };
  std::vector<Bracket> open(1);
  const auto take = [&](Word value) {
    open.back().all &= open.back().negated ? ~value : value;
    open.back().negated = false;
  };
  const char* const end = rule.data() + rule.size();
  for (const char* at = rule.data(); at != end; ++at) {
    if (*at == '!') open.back().negated = !open.back().negated;
    if (*at == '|') open.back() = {open.back().any | open.back().all};
    if (*at == '(') open.emplace_back();
    if (*at == ')') {
      const Word value = open.back().any | open.back().all;
      open.pop_back();
      take(value);
    }
    if (!is_word_character(*at)) continue;
    const std::string_view name(at, std::find_if_not(at, end, is_word_character));
    take(name == "1" || name == "true" ? ~Word{0} : name == "0" || name == "false" ? 0 : value_of(name));
    at += name.size() - 1;
  }
  return open[0].any | open[0].all;
}

/// A bit for each of 64 states, which a name alone decides.
Word states_of(std::string_view name) {
  return mix_bits(std::hash<std::string_view>()(name));
}

/// By name: the node's next value in each of the 64 states.
std::map<std::string, Word> next_values(const rs::Model& model, const std::string& prefix = "") {
  std::vector<Word> before;
  for (const std::string& name : model.entities.names()) before.push_back(states_of(prefix + name));
  std::vector<Word> after(before.size());
  rs::Simulator simulator(model);
  const rs::Pool nothing = rs::empty_pool(model);
  for (std::size_t lane = 0; lane < word_bits; ++lane) {
    rs::Pool state = nothing;
    for (rs::EntityId id = 0; id < before.size(); ++id) {
      if ((before[id] >> lane & 1) != 0) state.add(rs::Amount{id});
    }
    simulator.reset({state});
    simulator.step(nothing);
    for_each_bit(simulator.result().bits(), [&](rs::EntityId id) { after[id] |= Word{1} << lane; });
  }
  std::map<std::string, Word> values;
  for (rs::EntityId id = 0; id < after.size(); ++id) values[prefix + model.entities[id]] = after[id];
  return values;
}

/// `rules` are "A, B & C" lines. A node without one keeps its value.
void expect_rules(const rs::Model& model, std::string_view rules) {
  std::map<std::string, Word> expected;
  for (const std::string_view line : split(rules, '\n')) {
    const std::size_t comma = line.find(',');
    if (comma == std::string_view::npos || line.starts_with("targets")) continue;
    const Word value = evaluate_rule(line.substr(comma + 1), [&](std::string_view name) {
      expected.try_emplace(std::string(name), states_of(name));
      return states_of(name);
    });
    expected[std::string(trim(line.substr(0, comma)))] = value;
  }
  EXPECT_TRUE(next_values(model) == expected);
}

TEST(BooleanNetwork, EveryPublishedOneStepsAsItsRulesEvaluateSlow) {
  REQUIRE_CASES();
  const auto files = case_files("boolean/models", ".bnet");
  EXPECT_EQ(files.size(), 189U);
  for (const auto& path : files) {
    SCOPED_TRACE(path);
    expect_rules(model_in(path), read_whole(path));
  }
}

TEST(BooleanNetwork, SbmlBehavesAsItsBnetSlow) {
  REQUIRE_CASES();
  int compared = 0;
  for (const auto& path : case_files("boolean/sbml", ".sbml")) {
    SCOPED_TRACE(path);
    const rs::Model model = model_in(path);
    EXPECT_EQ(trace_of(model, 3).length(), 3U);
    if (path.string().ends_with("as-published.sbml")) continue;
    const rs::Model twin = model_in(case_path("boolean/models/" + path.stem().string() + ".bnet"));
    EXPECT_TRUE(next_values(model, model.entities[0].starts_with("v_") ? "" : "v_") == next_values(twin));
    ++compared;
  }
  EXPECT_GT(compared, 5);
}

TEST(BooleanNetwork, EveryDialectGetsItsReadingOrALocatedError) {
  REQUIRE_CASES();
  const std::string two_of_three = "A & B | A & C | B & C";
  std::map<int, std::string> readings{{8, "A, 1\nB, 0\nC, A & !B"},
                                      {9, "A, 1\nB, 0\nC, A & !B"},
                                      {10, "Akt, !AKT\nAKT, Akt"},
                                      {15, "D, A | (B & !C)"},
                                      {17, "D, " + two_of_three + "\nE, " + two_of_three},
                                      {19, "A, !A\nB, 1\nC, 0"},
                                      {20, "notch, all & !orc\norc, notch"},
                                      {31, "B, !A"},
                                      {32, "A, 1\nB, A"},
                                      {33, "S_2, S_1\nS_3, !S_2"},
                                      {35, "A_b1, A_b1\nB, A_b2"}};
  for (const int number : {1, 2, 3, 4, 5, 6, 7, 16, 22, 23, 24, 26}) readings[number] = "B, A & !C\nC, B";
  for (const int number : {30, 34, 36, 37, 38, 39}) readings[number] = "B, A";
  const std::map<int, std::string> errors{{13, "lines 3 and 4"},
                                          {14, "probabilistic"},
                                          {18, "look back"},
                                          {21, "3:4: this '(' is never closed"},
                                          {25, "family of networks"}};
  const std::map<int, std::string> names{{11, "IL-2, NF.kB, 4EBP1"}, {12, "A_B, C, A/B"}};
  for (const auto& path : case_files("boolean/dialects", "")) {
    if (path.extension() == ".md") continue;
    SCOPED_TRACE(path);
    const int number = std::stoi(path.filename().string());
    if (errors.contains(number)) {
      EXPECT_THAT(error_of([&] { model_in(path); }), HasSubstr(errors.at(number)));
      continue;
    }
    Warnings warnings;
    const rs::Model model = model_in(path, &warnings);
    EXPECT_EQ(warnings.size(), number == 10 || number == 35 || number == 36 ? 1U : 0U);
    EXPECT_EQ(model.initial.size(), number == 23 || number == 38 ? 1U : 0U);
    if (names.contains(number)) {
      EXPECT_EQ(join(model.entities.names()), names.at(number));
    } else {
      expect_rules(model, readings.at(number));
    }
  }
}

TEST(BooleanNetwork, OperatorsAndFunctionsHaveTheirMeaning) {
  expect_rules(model_of("$X: A ^ B\n$Y: A => B => C\n$Z: A <=> B & C", "m.aeon"),
               "X, A & !B | !A & B\nY, !A | !B | C\nZ, A & B & C | !A & !(B & C)");
  expect_rules(model_of("X, all(A, !B) | any(C, A & B)\nY, sumlt(A, B, 1)\nZ, !sumis(A, B, 1)", "m.bnet"),
               "X, A | C\nY, !A & !B\nZ, A & B | !A & !B");
}

TEST(BooleanNetwork, DeepBracketsNeedNoStack) {
  constexpr std::size_t depth = 200'000;
  expect_rules(model_of("A, " + std::string(depth, '(') + "!B" + std::string(depth, ')'), "m.bnet"), "A, !B");
}

TEST(BooleanNetwork, ARuleThatExplodesIsRefused) {
  std::string rule = "X, 1";
  for (int i = 0; i < 11; ++i) rule += fmt::format(" & (a{0} | b{0} | c{0} | d{0})", i);
  EXPECT_THAT(error_of([&] { model_of(rule, "m.bnet"); }), StartsWith("1:4: multiplied out"));
}

TEST(BooleanNetwork, WhySpeaksOfNodesAndRules) {
  const Sandbox sandbox;
  sandbox.write("m.bnet", "targets, factors\nB, A & !C | D\nC, B\n");
  const std::string text = sandbox.shell("microtome why m.bnet B --init A").out;
  EXPECT_THAT(text, HasSubstr("synchronously"));
  EXPECT_THAT(text, HasSubstr("sets B on, as A is on and C is off (rule A & !C | D, line 2)"));
}

TEST(BooleanNetwork, InputsAreSetHeldOrScheduled) {
  const Sandbox sandbox;
  sandbox.write("m.bnet", "B, A\n");
  const auto results = [&](const std::string& options) {
    return sandbox.shell("microtome run m.bnet --results --steps 2 " + options).out;
  };
  EXPECT_EQ(results("--init A=1,B=0"), "A B\nA B\n");
  EXPECT_EQ(results("--init A --knockout A"), ".\n.\n");
  EXPECT_EQ(results("--context '{A}.{}.0'"), "B\n.\n");
  EXPECT_EQ(results("--init A --context " + sandbox.write("off.csv", "A\n0\n0\n")), "B\n.\n");
  EXPECT_THAT(sandbox.shell("microtome intervene m.bnet --by context --reach B").out, HasSubstr("supply A"));
  EXPECT_THAT(sandbox.shell("microtome intervene m.bnet --prevent B --all-contexts").out,
              HasSubstr("knock out A"));
  EXPECT_EQ(
      sandbox.shell("microtome compare m.bnet --init A --context '{A}^3.0' --other-context '{}^3.0' --on B").exit,
      0);
  sandbox.write("m.bnet", "A, A\nB, A\n");
  EXPECT_EQ(results("--context '{A}.{}.0'"), "B\n.\n");
}

TEST(NetworkReaders, WarnOfArithmeticThatIsReadAsAName) {
  Warnings warnings;
  model_of("A, 2 | B\nB, A-B | IL-2\n", "m.bnet", &warnings);
  EXPECT_THAT(
      texts_of(warnings, [](const Diagnostic& one) { return one.message; }),
      ::testing::ElementsAre("'2' is read as the name of an input", "'A-B' is read as the name of an input"));
}

}  // namespace
}  // namespace microtome::testing
