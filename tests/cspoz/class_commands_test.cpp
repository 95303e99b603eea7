#include <gmock/gmock.h>

#include "cspoz/classes.hpp"
#include "helpers/errors.hpp"
#include "helpers/program.hpp"

namespace microtome::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::Not;

class ClassCommands : public ::testing::Test {
 protected:
  Outcome on(const std::string& text, std::vector<std::string> arguments) const {
    arguments.insert(arguments.begin() + 1, box.write("model.cspoz", text));
    return box.run(arguments);
  }
  static std::vector<std::string> names(const nlohmann::json& list) { return list; }
  /// "from>to" for each edge of one kind of the dependence graph.
  std::vector<std::string> dependences(const std::string& text, const std::string& kind) const {
    const auto graph = on(text, {"reduce", "--json"}).json()["dependence_graph"];
    std::vector<std::string> edges;
    for (const auto& edge : graph["edges"]) {
      const auto label = [&](const char* end) -> std::string {
        return graph["nodes"][edge[end].get<int>()]["label"];
      };
      if (edge["kind"] == kind) edges.push_back(label("from") + ">" + label("to"));
    }
    return edges;
  }

  Sandbox box;
  std::string elevator = example_class("elevator");
  std::string endless = with_replaced(elevator, "0..9", "Nat");
};

TEST_F(ClassCommands, ProofsLetTheElevatorsDoorGo) {
  for (const std::string& text : {elevator, endless, with_replaced(elevator, "0..9", "Int")}) {
    const auto proved = on(text, {"reduce", "--json"}).json();
    EXPECT_THAT(names(proved["never_block"]), ElementsAre("req", "close", "open"));
    EXPECT_THAT(names(proved["removed"]["events"]), ElementsAre("close", "open"));
    EXPECT_THAT(names(proved["removed"]["variables"]), ElementsAre("door"));
    EXPECT_EQ(proved["occurrences"][0]["invariants"][0]["predicate"], "aFloor == rFloor");
    for (const int blocking : {2, 3}) EXPECT_EQ(proved["occurrences"][blocking]["blocks"], "sometimes");
    for (const char* without : {"--no-proofs", "--proof-time=0"}) {
      const auto removed = on(text, {"reduce", "--json", without}).json()["removed"];
      EXPECT_EQ(removed["events"].size() + removed["variables"].size(), 0) << without;
    }
  }
}

TEST_F(ClassCommands, TheSliceIsAClassWithHalfTheStates) {
  EXPECT_EQ(on(elevator, {"reduce", "-o", "small.cspoz"}).exit, 0);
  EXPECT_THAT(box.read("small.cspoz"), HasSubstr("main = req -> Work\n  Work = move -> Work [] stop -> main\n"));
  EXPECT_EQ(on(elevator, {"states", "--json"}).json()["states"], "220");
  EXPECT_EQ(box.run({"states", "small.cspoz", "--json"}).json()["states"], "110");
  EXPECT_EQ(box.run({"check", "small.cspoz"}).exit, 0);
}

TEST_F(ClassCommands, WhatGoesDependsOnTheProperty) {
  const auto removed = [&](const char* formula) {
    return names(on(elevator, {"reduce", "--json", "--property", formula}).json()["removed"]["events"]);
  };
  EXPECT_THAT(removed("G F req"), ElementsAre("close", "open"));
  EXPECT_THAT(removed("G F (door == ajar)"), IsEmpty());
  EXPECT_THAT(removed("G (move -> door == shut)"), IsEmpty());
  const Outcome next = on(elevator, {"reduce", "--property", "G (req -> X close)", "-o", "no.cspoz"});
  EXPECT_EQ(next.exit, 2);
  EXPECT_THAT(next.err, HasSubstr("'next'"));
  EXPECT_FALSE(box.has("no.cspoz"));
  EXPECT_EQ(on(elevator, {"check", "--property", "G (req -> X close)"}).exit, 0);
}

TEST_F(ClassCommands, TheCounterexampleIsOnTheWholeClass) {
  for (const std::string& text : {elevator, endless}) {
    const Outcome outcome = on(text, {"check", "--json", "--property", "G (aFloor == rFloor)"});
    EXPECT_EQ(outcome.exit, 1);
    const auto result = outcome.json()["results"][0];
    EXPECT_THAT(names(result["removed"]["events"]), ElementsAre("close", "open"));
    EXPECT_EQ(result["trace"][1], "close");
    EXPECT_EQ(result["steps"][2]["state"]["door"], "shut");
  }
}

TEST_F(ClassCommands, TheDependenceGraphHasEachKindOfEdge) {
  EXPECT_THAT(dependences(elevator, "data"),
              ::testing::UnorderedElementsAre("req>req", "req>move", "req>stop", "move>move", "move>stop",
                                              "move>req", "close>open", "open>close"));
  EXPECT_THAT(dependences(elevator, "control"), Not(::testing::Contains("req>close")));
  EXPECT_THAT(dependences(elevator, "control"), ::testing::Contains("stop>req"));
  const std::string pair =
      "class C\n chan set, get, meet\n main = (set -> meet -> SKIP) [| {meet} |] (get -> meet -> SKIP)\n"
      " state x : 0..1\n op set changes x\n op get: x == 1\n property p = F meet\nend\n";
  EXPECT_THAT(dependences(pair, "interference"), ElementsAre("set>get"));
  EXPECT_THAT(dependences(pair, "synchronisation"), ElementsAre("meet#1>meet#2"));
  EXPECT_EQ(on(pair, {"reduce", "--graph", "flow", "--svg", "flow.svg"}).exit, 0);
  EXPECT_THAT(box.read("flow.svg"), HasSubstr("end ||"));
}

TEST_F(ClassCommands, ALoopOfRemovedEventsStillStarvesTheRest) {
  for (const char* main : {"Work ||| Blink", "work -> main [] blink -> main"}) {
    const Outcome outcome =
        on(std::string("class C\n chan work, blink\n main = ") + main +
               "\n Work = work -> Work\n Blink = blink -> Blink\n state n : Nat\n init n == 0\n"
               " op blink changes n: n' == n + 1\n property p = G F work\nend\n",
           {"check", "--json"});
    const auto result = outcome.json()["results"][0];
    EXPECT_EQ(result["verdict"], "fails");
    EXPECT_THAT(names(result["removed"]["events"]), ElementsAre("blink"));
    EXPECT_EQ(result["trace"].back(), "blink");
    EXPECT_THAT(names(result["drifting"]), ElementsAre("n"));
  }
}

TEST_F(ClassCommands, SuppliedInvariantsAreUsedOrFaulted) {
  const auto with = [&](const std::string& line) {
    return on(with_replaced(elevator, "  property", line + "\nproperty"), {"reduce"});
  };
  EXPECT_THAT(with("cli req at main: aFloor == rFloor\ncli req at Work: true").out,
              HasSubstr("by the invariants given"));
  EXPECT_THAT(with("cli req at main: aFloor == 1").err, HasSubstr("break the condition Init"));
  EXPECT_THAT(with("cli req at main: aFloor == 0 & rFloor == 0").err, HasSubstr("break the condition Cont"));
  EXPECT_THAT(with("cli move at Work: true").err, HasSubstr("break the condition Precond"));
}

TEST_F(ClassCommands, TheProverFindsABlockThatNoSampleMeets) {
  const auto found =
      on("class C\n chan set(n? : Int), use\n main = set -> use -> main\n state x : Int\n init x == 0\n"
         " op set changes x: x' == n?\n op use: x != 123456\n property p = G F set\nend\n",
         {"reduce", "--json"})
          .json();
  EXPECT_THAT(names(found["occurrences"][1]["trace"]), ElementsAre("set.123456"));
}

TEST_F(ClassCommands, SlowUnboundedDataAreExplained) {
  const Outcome states = on(endless, {"states"});
  EXPECT_EQ(states.exit, 3);
  EXPECT_THAT(states.err, HasSubstr("n? in req has no bounds"));
  const Outcome check = on(endless, {"check"});
  EXPECT_EQ(check.exit, 3);
  EXPECT_THAT(check.out, HasSubstr("n? in req has no bounds"));
  EXPECT_EQ(on(endless, {"run", "--steps", "7", "--json"}).json()["steps"].size(), 8);

  const std::string counting =
      with_replaced(with_replaced(elevator, "  init", "state trips : Nat\ninit trips == 0 &"),
                    "req changes rFloor:", "req changes rFloor, trips: trips' == trips + 1 &");
  EXPECT_EQ(on(counting, {"check"}).exit, 0);
  const Outcome whole = on(counting, {"check", "--no-reduce"});
  EXPECT_EQ(whole.exit, 3);
  EXPECT_THAT(whole.out, HasSubstr("trips has no bounds"));
}

TEST_F(ClassCommands, SlowTheBioreactorsSliceIsOverAHundredTimesSmaller) {
  const std::string text = example_class("bioreactor");
  EXPECT_EQ(on(text, {"reduce", "-o", "small.cspoz"}).exit, 0);
  const auto count = [&](const char* file) {
    return std::stoull(box.run({"states", file, "--json"}).json()["states"].get<std::string>());
  };
  EXPECT_GT(count("model.cspoz"), 100 * count("small.cspoz"));
  EXPECT_EQ(on(text, {"check"}).exit, 0);
}

TEST_F(ClassCommands, TheCspPartMayCountAndAFileMayHoldSeveralClasses) {
  const std::string two =
      elevator +
      "class Steps\n const N = 3\n chan up\n main = Count(N)\n Count(n) = n > 0 & up -> Count(n - 1)\nend\n";
  EXPECT_THAT(on(two, {"run"}).err, HasSubstr("choose Elevator or Steps with --class"));
  const auto run = on(two, {"run", "--class", "Steps", "--json"}).json();
  EXPECT_THAT(names(run["trace"]), ElementsAre("up", "up", "up"));
  EXPECT_EQ(run["stops"], true);
  EXPECT_EQ(on(two, {"check", "--class", "Steps", "--property", "F G !up"}).exit, 0);
}

TEST(ClassReading, MistakesAreLocated) {
  const std::vector<std::array<std::string, 3>> mistakes{
      {"op stop: aFloor", "op stop: aFlor", "14:12: 'aFlor' is not declared | did you mean 'aFloor'"},
      {"op stop: aFloor", "op stop: aFloor'", "14:12: stop does not change 'aFloor'"},
      {"op stop: aFloor ==", "op stop: aFloor =", "14:19: '=' does not compare"},
      {"door' == shut", "door' == 1", "expected one of ajar or shut, found a number"},
      {"aFloor + 1", "aFloor / rFloor", "the divisor must be a positive constant"},
      {"op stop", "op close", "14:6: 'close' has two operations"},
      {"rFloor : 0..9", "rFloor : 9..0", "8:26: this range is empty"},
      {"door : Door", "door : Dor", "'Dor' is not a type | did you mean 'Door'"},
      {"req -> close", "req -> clos", "6:17: 'clos' is not a channel"},
      {"req -> close", "req?n -> close", "an event is the bare name of a channel"},
      {"move -> Work", "move -> Wrk", "7:18: 'Wrk' is not defined"},
      {"move -> Work", "Work", "unguarded"},
      {"move -> Work", "(move -> Work ; SKIP)", "no end of control points"},
      {"main", "start", "the class has no process 'main'"},
      {"G F (", "AG EF (", "LTL"},
      {"\nend", "", "this class has no 'end'"},
  };
  for (const auto& mistake : mistakes) {
    EXPECT_THAT(error_of([&] { class_of(with_replaced(example_class("elevator"), mistake[0], mistake[1])); }),
                HasSubstr(mistake[2]));
  }
}

TEST_F(ClassCommands, AClassWithoutAnInitialStateIsAnError) {
  for (const char* command : {"run", "states", "check", "reduce"}) {
    const Outcome outcome = on(with_replaced(elevator, "  init", "  init door == shut &"), {command});
    EXPECT_EQ(outcome.exit, 2) << command;
    EXPECT_THAT(outcome.err, HasSubstr("no initial state"));
  }
}

TEST_F(ClassCommands, TheLayoutOfAnEquationDoesNotChangeItsSlice) {
  for (const std::string equations :
       {"main = a -> main -- the usual case\n  [] b -> STOP", "main = b -> -- first\n {- then -} b -> main",
        "main = let\n  P = b -> Q\n  (Q) = b -> P\n within P", "main = (let\n  P = b -> P\n within P)",
        "main = (\\ x @ b -> main)(1)"}) {
    const std::string text = "class C\nchan a, b\n" + equations + "\nproperty q = G (b -> F a)\nend\n";
    EXPECT_EQ(on(text, {"check", "--no-reduce"}).exit, 1) << equations;
    EXPECT_EQ(on(text, {"check"}).exit, 1) << equations;
  }
}

TEST_F(ClassCommands, ATrialSliceWithoutEndIsGivenUp) {
  const std::string text =
      "class C\nchan a, b, c, d\nmain = P ||| Q\nP = (a -> P [> b -> P) [> (STOP [> d -> P)\n"
      "Q = (c -> Q [> d -> Q) [> d -> STOP\nproperty p = G (a -> F c)\nend\n";
  EXPECT_EQ(on(text, {"check", "--memory-limit", "900M"}).exit, 1);
}

TEST_F(ClassCommands, ALengthSignIsNotSilentlyAComment) {
  const std::string text =
      "class C\nchan a, b\nmain = P(<1>)\nP(s) =\n  #s > 0 & a -> STOP []\n  b -> STOP # a comment\nend\n";
  EXPECT_THAT(on(text, {"states"}).err,
              ::testing::AllOf(HasSubstr("5:3: warning"), HasSubstr("length(s)"), Not(HasSubstr("6:"))));
}

}  // namespace
}  // namespace microtome::testing
