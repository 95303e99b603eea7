#include <gmock/gmock.h>

#include "helpers/errors.hpp"
#include "helpers/reaction_systems.hpp"
#include "rs/formats/readers.hpp"
#include "rs/lowering/transition_system.hpp"
#include "rs/model/names.hpp"
#include "support/text.hpp"

namespace microtome::testing {
namespace {

using ::testing::HasSubstr;
using ::testing::StartsWith;

const std::string echo = "a -> A\nb -> B\n";

std::string echoed(const std::string& process, rs::Step steps = 6) {
  return results_of(model_of(echo + "environment " + process), steps);
}

std::string echoed_file(const std::string& text) {
  rs::Model model = model_of(echo);
  rs::read_environment(model, Source("contexts", text), true);
  return results_of(model, 9);
}

std::uint64_t transitions_of(const std::string& process) {
  const rs::Model model = model_of(echo + "environment " + process);
  const Budget budget;
  rs::ModelSystem system(model, budget);
  return engine::count_states(system, budget).transitions;
}

TEST(Context, PrefixRepetitionAndStop) {
  EXPECT_EQ(echoed("{a}^2.{}^0.{a, b}.0"), " / A / A / A B");
  EXPECT_EQ(echoed("{a}.\n  {b}\n  .{a}"), " / A / B / A");
  EXPECT_EQ(echoed("0"), "");
}

TEST(Context, RecursionGoesOnForEver) {
  EXPECT_EQ(echoed("rec X. {a}.{b}.X", 3), " / A / B / A");
  EXPECT_EQ(echoed("X\ncontext X = {a}.Y\ncontext Y = rec X. {b}.X", 3), " / A / B / B");
}

TEST(Context, AParallelPartThatStopsStopsAll) {
  EXPECT_EQ(echoed("rec X. {a}.X | {b}.{}.0"), " / A B / A");
}

TEST(Context, GuardsReadTheResultAlone) {
  EXPECT_EQ(echoed("rec X. [A] {b}.X + [!A] {a}.X", 3), " / A / B / A");
  EXPECT_EQ(echoed("{a}.0 | [a] {b}.0"), "");
}

TEST(Context, ABoundCountsSteps) {
  EXPECT_EQ(echoed("<3, rec X. {a}.{b}.X>.{a, b}.0"), " / A / B / A / A B");
}

TEST(Context, ChoicesAndSubsetsBranch) {
  EXPECT_EQ(transitions_of("{a}.0 + {b}.0 + 0"), 2U);
  EXPECT_EQ(transitions_of("any{a, b}.0"), 4U);
  EXPECT_EQ(transitions_of("rec X. any{a, b}.X"), 16U);
}

TEST(Context, ASeedFixesTheChoices) {
  const rs::Model model = model_of(echo + "environment rec X. any{a, b}.X");
  const auto contexts = [&](std::uint64_t seed) {
    const rs::Trace trace = trace_of(model, 40, seed);
    std::string text;
    for (rs::Step step = 0; step < 40; ++step) text += rs::shown_pool(model, trace.context(step)) + ";";
    return text;
  };
  EXPECT_EQ(contexts(7), contexts(7));
  EXPECT_NE(contexts(7), contexts(8));
}

TEST(Context, AVeryLongOneNeedsNoStack) {
  std::string process;
  for (int i = 0; i < 50'000; ++i) process += "{a}.{b}.";
  EXPECT_EQ(trace_of(model_of(echo + "environment " + process + "0"), UINT64_MAX).length(), 100'000U);
}

TEST(Context, FaultsAreLocated) {
  const auto error = [](const std::string& text) { return error_of([&] { model_of(echo + text); }); };
  EXPECT_THAT(error("context X = X + {a}.0"), StartsWith("3:9: the recursion in 'X' is unguarded"));
  EXPECT_THAT(error("environment rec X. [a] X"), HasSubstr("unguarded"));
  EXPECT_EQ(error("context Feed = {a}.Feed\nenvironment Fed"),
            "4:13: no context is named 'Fed' | did you mean 'Feed'?");
  EXPECT_THAT(error("environment {a, b.0"), HasSubstr("never closed"));
  EXPECT_THAT(error("environment [{a} <= C] {b}.0"), HasSubstr("a guard reads only the result set"));
}

TEST(ContextFile, HoldsLinesOrAProcess) {
  EXPECT_EQ(echoed_file("a\n\n.\na, b # both\n"), " / A /  / A B");
  EXPECT_EQ(echoed_file("# saved\n{a}.\n{b}.\n0\n"), " / A / B");
}

TEST(ContextFile, ComesFromAnySpreadsheet) {
  for (const char* text : {"a,b\n1,0\n0,1\n", "step;a;b\r\n0;TRUE;FALSE\r\n1;false;true\r\n", "a\tb\n1\t\n\t1\n",
                           "Feeding plan,,\nstep,a,b\n1,1,0\n2,0,1\n", "\"a\",\"b\"\n\"1\",\"0\"\n\"0\",\"1\"",
                           "a,b,step\n1,0,1\n0,1,2\n,,\n", "sep=;\na;b\n1,0;0\n0;1,0\n",
                           "entity,t0,t1\na,1,0\nb,0,1\n", ",a,b\n0,1,0\n1,0,1\n"}) {
    EXPECT_EQ(echoed_file(text), " / A / B") << text;
  }
  EXPECT_EQ(echoed_file("a\n1\n0\n"), " / A / ");
}

TEST(ContextFile, ABadTableIsLocated) {
  EXPECT_THAT(error_of([] { echoed_file("a,b\n1,0\n1,maybe\n"); }),
              StartsWith("3:3: expected 0, 1, TRUE or FALSE"));
  EXPECT_THAT(error_of([] { echoed_file("a,b\n1,0,1\n"); }), StartsWith("2:5: this row has 3 cells"));
  EXPECT_THAT(error_of([] { echoed_file("1,0\n0,1\n"); }), HasSubstr("the first row must name the entities"));
  EXPECT_THAT(error_of([] { echoed_file("time,a\n0,1\n5,0\n"); }), StartsWith("3:1: expected step 1"));
  EXPECT_THAT(error_of([] { echoed_file("a,Remarks\n1,checked\n"); }), StartsWith("2:3: expected 0, 1"));
  EXPECT_THAT(error_of([] { echoed_file("a,a\n1,0\n"); }), HasSubstr("'a' has two columns"));
}

TEST(ContextFile, ARunSavedAsCsvReplays) {
  const Sandbox sandbox;
  const std::string arguments = "microtome run examples/lac-operon.rxs --context ";
  sandbox.shell(arguments + "AnySugar --steps 20 --seed 5 --csv -o run.csv");
  EXPECT_EQ(sandbox.shell(arguments + "run.csv --csv").out, sandbox.read("run.csv"));
}

}  // namespace
}  // namespace microtome::testing
