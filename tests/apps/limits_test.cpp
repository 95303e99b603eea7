// Limits, signals and failing disks, on work that would never end.

#include <fmt/core.h>
#include <gmock/gmock.h>

#include "helpers/endless.hpp"
#include "helpers/program.hpp"

namespace microtome::testing {
namespace {

using ::testing::HasSubstr;

/// Z3 neither proves nor refutes that `hit` blocks.
constexpr const char* cubes_class = R"(class Cubes
  chan step, hit
  main = step -> main [] hit -> main
  state x, y : Int
  init x == 0 & y == 0
  op step changes x, y: x' == x + 1 & y' == y + x
  op hit: y != 499999500000
  property busy = G F step
end
)";

class Endless : public ::testing::Test {
 protected:
  Endless() {
    sandbox_.write("counter.bnet", counter_network(60));
    sandbox_.write("count.csp",
                   "channel up\nCount(n) = up -> Count(n + 1)\nMAIN = Count(0)\nassert MAIN :[deadlock free]\n");
    sandbox_.write("grow.crn", "A -> A + B\ninit A = 1\n");
    sandbox_.write("grow.tests", "model grow.crn\ninputs A\ntest t: G(B >= 0)\n");
    sandbox_.write("cubes.cspoz", cubes_class);
    sandbox_.write("result", "old");
  }

  void expect_old_result_only() const {
    EXPECT_EQ(sandbox_.read("result"), "old");
    EXPECT_EQ(sandbox_.shell("ls -A | grep -c '^[.]'").out, "0\n");
  }

  Sandbox sandbox_;
};

const std::string for_ever = " --steps 1000000000000";

TEST_F(Endless, EveryEngineStopsAtTheTimeLimit) {
  for (const std::string& command : std::vector<std::string>{
           "run counter.bnet --last" + for_ever,
           "why counter.bnet full" + for_ever,
           "slice counter.bnet --monitor 'never full'" + for_ever,
           "screen counter.bnet --knockouts 1 --target full" + for_ever,
           "intervene counter.bnet --prevent full" + for_ever,
           "compare counter.bnet --knockout full --bisimulation",
           "attractors counter.bnet",
           "check counter.bnet --property 'AG !full' --engine explicit",
           "check counter.bnet --property 'AG !full' --engine sat",
           "check counter.bnet --property 'AG !full' --engine dd",
           "check counter.bnet --property 'AG EF full'",
           "states counter.bnet",
           "check count.csp --engine explicit",
           "check count.csp --engine dd",
           "states examples/crn/hailstone.crn --init X1=10000",
           "run grow.crn --time 1e15 --max-firings 1000000000000",
           "test grow.tests --time 1e15 --max-firings 1000000000000",
           "reduce cubes.cspoz --proof-time 1000 -o slice.cspoz",
       }) {
    const Outcome outcome = sandbox_.shell("timeout 60 microtome " + command + " --time-limit 0.2");
    EXPECT_EQ(outcome.exit, 3) << command;
    EXPECT_THAT(outcome.out + outcome.err, HasSubstr("the time limit of 0.2 s was reached")) << command;
  }
}

TEST_F(Endless, SlowEveryEngineThatGrowsStopsAtTheMemoryLimit) {
  for (const std::string& command : std::vector<std::string>{
           "run counter.bnet" + for_ever,
           "check counter.bnet --property 'AG !full' --engine explicit",
           "check counter.bnet --property 'AG !full' --engine sat",
           "check counter.bnet --property 'AG !full' --engine dd",
           "check count.csp --engine explicit",
           "check count.csp --engine dd",
           "states examples/crn/hailstone.crn --init X1=10000",
           "reduce cubes.cspoz --proof-time 1000 -o slice.cspoz",
       }) {
    const Outcome outcome = sandbox_.shell("timeout 200 microtome " + command + " --memory-limit 40M");
    EXPECT_EQ(outcome.exit, 3) << command;
    EXPECT_THAT(outcome.out + outcome.err, HasSubstr("the memory limit of 40 MiB was reached")) << command;
  }
}

TEST_F(Endless, WorkThatPollsNoLimitIsEndedFromOutside) {
  const Outcome waiting =
      sandbox_.shell("mkfifo silent; timeout 60 microtome run silent --time-limit 0.1 3<>silent");
  EXPECT_EQ(waiting.exit, 3);
  EXPECT_EQ(waiting.err, "microtome: undecided: the time limit of 0.1 s was reached\n");
  const Outcome reading = sandbox_.shell("yes 'a -> b' | timeout 60 microtome run - --memory-limit 10M");
  EXPECT_EQ(reading.exit, 3);
  EXPECT_EQ(reading.err, "microtome: undecided: the memory limit of 10 MiB was reached\n");
}

TEST_F(Endless, ATardyReaderOfResultsIsNoOverrun) {
  const std::string command = "microtome run counter.bnet --steps 200 --json";
  EXPECT_EQ(sandbox_.shell(command + " --time-limit 1 | (sleep 2.5; cksum)").out,
            sandbox_.shell(command + " | cksum").out);
}

TEST_F(Endless, AProofThatIsBrokenOffStaysOpen) {
  const Outcome outcome =
      sandbox_.run({"reduce", "cubes.cspoz", "--proof-time", "0.05", "-o", "slice.cspoz", "--json"});
  EXPECT_EQ(outcome.exit, 0) << outcome.err;
  EXPECT_THAT(outcome.json()["never_block"], ::testing::Not(::testing::Contains("hit")));
}

TEST_F(Endless, ASignalDuringAWriteLeavesTheOldFileAndNoOther) {
  std::string inputs;
  for (int i = 0; i < 50; ++i) inputs += fmt::format("a{0}, a{0}\n", i);
  sandbox_.write("inputs.bnet", inputs);
  for (const auto& [signal, exit] : {std::pair("INT", 130), std::pair("TERM", 143), std::pair("KILL", 137)}) {
    // Attractors are written as they are found, and a line of progress shows that this has begun.
    const Outcome outcome = sandbox_.shell(
        fmt::format("set -m; rm -f log; microtome attractors inputs.bnet --json -o result --time-limit 60 2>log & "
                    "until [ -s log ]; do sleep 0.05; done; kill -{} $!; wait $!",
                    signal));
    EXPECT_EQ(outcome.exit, exit) << signal << sandbox_.read("log");
    expect_old_result_only();
  }
}

TEST_F(Endless, AFullDiskLeavesTheOldFileAndNoOther) {
  for (const char* option : {"-o", "--html", "--dot"}) {
    const Outcome outcome =
        sandbox_.shell(fmt::format("ulimit -f 1; microtome run counter.bnet {} result", option));
    EXPECT_EQ(outcome.exit, 2) << option;
    EXPECT_THAT(outcome.err, HasSubstr("cannot write 'result': File too large"));
    expect_old_result_only();
  }
  EXPECT_THAT(sandbox_.shell("microtome run counter.bnet >/dev/full").err,
              HasSubstr("cannot write to standard output"));
}

TEST_F(Endless, AClosedPipeEndsItQuietlyWithItsFilesWhole) {
  const Outcome outcome =
      sandbox_.shell("microtome run counter.bnet --steps 900 --json --html page | head -c 1; tail -n 1 page");
  EXPECT_EQ(outcome.out, "{</html>\n");
  EXPECT_THAT(outcome.err, ::testing::Not(HasSubstr("error")));
}

TEST(OutputFiles, DestroyNoInputAndNoOtherOutput) {
  const Sandbox sandbox;
  for (const char* option : {"-o", "--html", "--witness", "--nusmv"})
    EXPECT_THAT(sandbox.run({"check", "examples/crossing.rxs", option, "examples/crossing.rxs"}).err,
                HasSubstr("would overwrite"))
        << option;
  EXPECT_THAT(sandbox.run({"check", "examples/crossing.rxs", "--html", "same", "-o", "./same"}).err,
              HasSubstr("both name"));
  const std::string run = "microtome run examples/lac-operon.rxs -o ";
  EXPECT_EQ(sandbox.shell("echo old >log; " + run + "/dev/stdout >>log; head -n 1 log").out, "old\n");
  EXPECT_EQ(sandbox.shell("ln -s later link; " + run + "link; test -L link -a -s later").exit, 0);
}

}  // namespace
}  // namespace microtome::testing
