// Scripts that FDR reads in one way, and that could be read in another.
#include "helpers/commands.hpp"

namespace microtome::testing {
namespace {

using ::testing::HasSubstr;

class CspCorners : public CommandTest {
 protected:
  /// Checks that the two processes are the same in the failures-divergences model.
  void expect_equal(const std::string& one, const std::string& other) const {
    write("m.csp",
          fmt::format("channel a, b\nchannel c, d : {{0..2}}\nP = {}\nQ = {}\nassert P [FD= Q\nassert Q [FD= P",
                      one, other));
    const Outcome outcome = microtome("check m.csp");
    EXPECT_EQ(outcome.exit, 0) << one << "\n" << outcome.out << outcome.err;
  }
};

TEST_F(CspCorners, TheBodyOfAReplicatedAlphabetisedParallelEndsAtInterleavingAndHiding) {
  const std::string all = "|| i : {0..1} @ [{c.i}] c.i -> STOP";
  expect_equal(all + " ||| a -> STOP", "(" + all + ") ||| a -> STOP");
  expect_warned("check m.csp", "applies to the whole replicated '||'");
  expect_equal("|| i : {0..1} @ [{a, c.i}] c.i -> a -> b -> STOP \\ {a}", "(c.0 -> STOP ||| c.1 -> STOP)");
  expect_equal(all + " [] a -> STOP", all);
  EXPECT_EQ(microtome("check m.csp").err, "");
}

TEST_F(CspCorners, ReplicatedLinksMayReadTheVariable) {
  expect_equal("[d.i <-> c.(i + 1)] i : <0..2> @ c.i -> d.i -> STOP", "c.0 -> d.2 -> STOP");
}

TEST_F(CspCorners, ProjectionHidesTheOtherEvents) {
  expect_equal("(a -> c?x -> b -> STOP) |\\ {a, b}", "a -> b -> STOP");
}

TEST_F(CspCorners, ACommentMayStartWithADigit) {
  expect_equal("{-1st try, with {0} -} a -> STOP", "card({-1, 1}) == 2 & a -> STOP");
}

TEST_F(CspCorners, ARequestForSymmetryReductionChangesNoVerdict) {
  write("m.csp",
        "datatype Id = A | B\nassert STOP [T= STOP :[symmetry reduce]: Id, {A}\n"
        "assert STOP [T= STOP :[symmetry reduce]:\nP = STOP\nassert P :[deadlock free] :[symmetry reduce]");
  EXPECT_THAT(microtome("check m.csp").out, HasSubstr("3 assertions: 2 hold, 1 fails"));
}

TEST_F(CspCorners, BothEnginesCountTheSameTransitions) {
  write("m.csp", "channel a, b\nC = a -> STOP [] b -> STOP");
  for (const char* process :
       {"C \\ {a, b}", "C[[b <- a]]", "(C \\ {a, b}) ||| (C \\ {a})", "(C ||| C) \\ {a, b}"}) {
    const std::string command = fmt::format("states m.csp --process '{}' --engine ", process);
    EXPECT_EQ(json(command + "explicit")["transitions"], json(command + "dd")["transitions"]) << process;
  }
}

TEST_F(CspCorners, AComponentIsShownInItsCurrentState) {
  write("m.csp",
        "channel set, get : Bool\nFlag(v) = set?w -> Flag(w) [] get!v -> Flag(v)\nUser = set.true -> get.true -> "
        "STOP\n"
        "assert set.true -> STOP [T= User [| Events |] Flag(false)");
  EXPECT_THAT(prose("check m.csp"),
              HasSubstr("set.true User and Flag(false) (now Flag(true)) 2 get.true User and Flag(true)"));
}

}  // namespace
}  // namespace microtome::testing
