#include <gmock/gmock.h>

#include "helpers/reaction_systems.hpp"

namespace microtome::testing {
namespace {

using ::testing::HasSubstr;

class StepCommand : public ::testing::Test {
 protected:
  Outcome step(const std::string& input) const {
    sandbox.write("m.rxs", "a -> b\nb -> c | stop\ncontext K = {a}.{}.({stop}.K + any{a}.K)\nenvironment K");
    return sandbox.run({"step", "m.rxs"}, input);
  }
  Sandbox sandbox;
};

TEST_F(StepCommand, GivesContextsGoesBackAndWatches) {
  const Outcome outcome = step("give a\n{stop}\nback\nwatch c, b\n{}");
  EXPECT_EQ(outcome.out,
            "Step 0: nothing\nStep 1: b\nStep 2: nothing\nStep 1: b\nStep 1: b, no c\nStep 2: no b, c\n");
  EXPECT_EQ(outcome.exit, 0);
}

TEST_F(StepCommand, StopsAtAChoiceAndSavesWhatRunReplays) {
  EXPECT_THAT(step("next 5\npick 2 a\nsave taken\n").out,
              HasSubstr("  1: {stop}\n  2: {} and any of a\nStep 3: b\n"));
  EXPECT_EQ(outline_of(sandbox.shell("microtome run m.rxs --context taken --json")),
            ". + a -> 1 / b -> 2 / c + a -> 1 / b");
}

TEST_F(StepCommand, RunsUntilAMonitorFiresAndSaysWhy) {
  EXPECT_THAT(step("until never c\nwhy c\nwhy !c at 1\n").out,
              ::testing::AllOf(HasSubstr("It fires at step 2"), HasSubstr("makes c from b, without stop"),
                               HasSubstr("c is absent at step 1")));
}

TEST_F(StepCommand, AMistakeDoesNotEndIt) {
  const Outcome outcome = step("nxet\ngive stpo\npick 9\nnext\nquit\nnext\n");
  EXPECT_THAT(outcome.err, ::testing::AllOf(HasSubstr("did you mean 'next'?"), HasSubstr("did you mean 'stop'?"),
                                            HasSubstr("no branch 9")));
  EXPECT_EQ(outcome.out, "Step 0: nothing\nStep 1: b\n");
  EXPECT_EQ(outcome.exit, 2);
}

TEST_F(StepCommand, CompletesNamesOnATerminal) {
  const Outcome outcome = sandbox.shell(
      "(sleep 1; printf 'give lact\\t\\nhistory\\nquit\\n'; sleep 1) | TERM=dumb script -qec 'microtome step "
      "examples/lac-operon.rxs' /dev/null");
  EXPECT_THAT(outcome.out, HasSubstr("context: lactose"));
}

}  // namespace
}  // namespace microtome::testing
