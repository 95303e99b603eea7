#include "helpers/commands.hpp"

namespace microtome::testing {
namespace {

using ::testing::HasSubstr;
using CspScripts = CommandTest;

TEST_F(CspScripts, CheckShowsWhatTheScriptPrints) {
  write("m.csp", "f(n) = n * 5\nprint f(11)\nprint head(<>)\nprint {1..2000}\n");
  const auto prints = json("check m.csp")["prints"];
  EXPECT_EQ(prints[0]["value"], "55");
  EXPECT_TRUE(prints[1]["value"].is_null());
  EXPECT_THAT(prints[2]["value"].get<std::string>(), ::testing::EndsWith("1999, 2000}"));
  expect_warned("check m.csp", "head of the empty sequence");
}

TEST_F(CspScripts, NondeterminismShowsTheRunThatAcceptsAndTheRunThatRefuses) {
  write("m.csp",
        "channel a, b, x, y\nP = (a -> (x -> b -> STOP [] y -> STOP)) \\ {x, y}\nassert P :[deterministic]\n");
  const auto witness = json("check m.csp")["results"][0]["witness"];
  const auto events = [](const nlohmann::json& run) {
    std::string all;
    for (const auto& step : run["steps"]) all += step["event"].get<std::string>();
    return all;
  };
  EXPECT_EQ(events(witness), "ay");
  EXPECT_EQ(events(witness["accepting"]), "axb");
  EXPECT_THAT(prose("check m.csp"), ::testing::ContainsRegex(R"(accepts b.*\(x\).*refuses b.*\(y\))"));
}

TEST_F(CspScripts, ACounterexampleIsDrawnAsASequenceDiagram) {
  write("m.csp", "channel d : {\"<b>\"}\nUser = d?x -> STOP\nassert STOP [T= User [| {| d |} |] RUN({| d |})\n");
  microtome("check m.csp --svg out.svg");
  for (const char* part : {">User<", "1. d.\"&lt;b&gt;\"", "<circle"})
    EXPECT_THAT(sandbox_.read("out.svg"), HasSubstr(part));
}

TEST_F(CspScripts, ARandomRunIsATraceAndSaysHowItEnds) {
  for (int seed = 1; seed <= 4; ++seed) {
    std::string trace;
    const auto run = json(fmt::format("run examples/csp/crossing.csp --steps 30 --seed {}", seed));
    ASSERT_EQ(run["trace"].size(), 30U);
    for (const auto& event : run["trace"]) trace += event.get<std::string>() + " -> ";
    EXPECT_EQ(microtome(fmt::format("check examples/csp/crossing.csp --property 'SYSTEM [T= {}STOP'", trace)).exit,
              0);
  }
  write("m.csp", "channel a\nchannel c : Int\nCount(n) = c!n -> Count(n + 1)\nAs = a -> As\n");
  EXPECT_EQ(json("run m.csp --process 'Count(0)' --steps 50000")["trace"].back(), "c.49999");
  for (const auto& [process, kind] :
       {std::pair{"a -> STOP", "deadlock"}, {"a -> SKIP", "termination"}, {"c.1 -> (As \\ {a})", "divergence"}})
    EXPECT_EQ(json(fmt::format("run m.csp --process '{}'", process))["witness"]["kind"], kind);
}

TEST_F(CspScripts, ThePromptNeedsNoProcess) {
  write("m.csp", "channel start\nf(x) = <x>\nP = start -> STOP\n");
  EXPECT_THAT(prose("step m.csp --do 'type f' --do 'eval f(1)' --do 'start P' --do start"),
              ::testing::ContainsRegex(R"(no process yet.*\(a\) -> <a> <1> Step 0.*Step 1, after start)"));
}

TEST_F(CspScripts, LtlIsReadInProBsSpelling) {
  write("m.csp", "channel a, b\nchannel c : {0, 1}\nP = a -> P [] b -> c!1 -> STOP\n");
  EXPECT_EQ(microtome("check m.csp --process 'a -> SKIP' --property 'G not deadlock'").exit, 0);
  for (const auto& [formula, exit] : std::vector<std::pair<std::string, int>>{{"G ([b] => X [c?x])", 0},
                                                                              {"[a] W [b]", 0},
                                                                              {"[a] U [b]", 1},
                                                                              {"G not ([a] and [b]) or false", 0},
                                                                              {"F [c!1] <=> F deadlock", 0},
                                                                              {"G (e(a) <=> e(b))", 0},
                                                                              {"G (e(b) => [b])", 1},
                                                                              {"WF(b) => F [c._]", 0},
                                                                              {"SF(c) => F [c]", 1}}) {
    EXPECT_EQ(microtome(fmt::format("check m.csp --process P --property '{}'", formula)).exit, exit) << formula;
  }
}

TEST_F(CspScripts, ModulesKeepTheirNamesApart) {
  write("cell.csp", "Cell(x) = get!x -> Cell(x) [] set?y -> Cell(y)\n");
  write("m.csp", R"(instance Flag = Store(Bool, (false, 0))
module Store(T, (first, _))
  include "cell.csp"
exports
  channel get, set : T
  Start = Cell(first)
  module Inner exports Again = Start endmodule
endmodule
module Outer
  instance Digit = Store({0..9}, (7, 0))
exports
  Digits = Digit::Inner::Again
endmodule
assert Flag::Start :[has trace]: <Flag::get.false, Flag::set.true, Flag::get.true>
assert Flag::Start ||| Outer::Digits :[deterministic]
assert Flag::Start |= LTL: "G !Flag::get.true"
)");
  const auto results = json("check m.csp")["results"];
  EXPECT_EQ(results[0]["verdict"], "holds");
  EXPECT_EQ(results[1]["states"], "20");
  EXPECT_EQ(results[2]["trace"].back(), "Flag::get.true");
  expect_refused("states m.csp --process 'Flag::Cell(true)'", "private to its module");
  expect_refused("states m.csp --process Outer::Digit::Start", "private to its module");
  write("m.csp", "module M(x) exports instance N = M(x) endmodule\ninstance I = M(1)\n");
  expect_refused("info m.csp", "holds an instance of itself");
}

TEST_F(CspScripts, CompareTakesAStartedCompositionAsOneComponent) {
  write("m.csp",
        "channel start, up, down\nCount(n) = up -> Count(n + 1) [] n > 0 & down -> Count(n - 1)\n"
        "Turns = up -> down -> Turns\nWhole = start -> (Count(0) [| {up, down} |] Turns)\n");
  EXPECT_EQ(microtome("compare m.csp --coarse 'start -> Turns' --detailed Whole --time-limit 20").exit, 0);
}

TEST_F(CspScripts, SlowPegSolitaireIsSolved) {
  const auto result = json("check examples/csp/solitaire.csp")["results"][0];
  EXPECT_EQ(result["engine"], "depth first");
  EXPECT_EQ(result["witness"]["steps"].size(), 32U);
}

TEST_F(CspScripts, TheNumberOfThreadsChangesNoAnswer) {
  for (const char* name : {"buffers", "crossing", "philosophers", "timeout"}) {
    const std::string check = fmt::format("check examples/csp/{}.csp --threads ", name);
    EXPECT_EQ(json(check + "1"), json(check + "2")) << name;
  }
}

TEST_F(CspScripts, SlowAnAssertionThatFillsTheMemoryLeavesRoomForTheOthers) {
  write("m.csp",
        "channel a, b\nRound(n) = if n == 100000 then b -> Round(0) else a -> Round(n + 1)\n"
        "Count(n) = a -> Count(n + 1)\nassert Round(0) :[deadlock free]\nassert Count(0) :[deadlock free]\n"
        "assert Round(1) :[deadlock free]\n");
  for (const char* threads : {"1", "2"}) {
    const auto results = json(fmt::format("check m.csp --memory-limit 130M --threads {}", threads))["results"];
    EXPECT_EQ(results[0]["verdict"], "holds") << threads;
    EXPECT_EQ(results[1]["verdict"], "unknown") << threads;
    EXPECT_EQ(results[2]["verdict"], "holds") << threads;
  }
}

TEST_F(CspScripts, AMistakeEndsTheLaterAssertionsAndKeepsTheEarlier) {
  write("m.csp",
        "channel a\nCount(n) = a -> Count(n + 1)\nWrong = a -> Count(head(<>))\n"
        "assert STOP [T= STOP\nassert Wrong :[deadlock free]\nassert Count(0) :[deadlock free]\n");
  for (const char* threads : {"1", "2"}) {
    const Outcome outcome = microtome(fmt::format("check m.csp --time-limit 600 --threads {}", threads));
    EXPECT_EQ(outcome.exit, 2);
    EXPECT_THAT(outcome.err, HasSubstr("head of the empty sequence"));
    EXPECT_THAT(outcome.out, ::testing::AllOf(HasSubstr("STOP [T= STOP"), ::testing::Not(HasSubstr("Count(0)"))));
  }
}

}  // namespace
}  // namespace microtome::testing
