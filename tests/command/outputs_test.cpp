// No work is lost to an output that cannot be written, and no failure to write passes for success.
#include "helpers/commands.hpp"

namespace microtome::testing {
namespace {

using Outputs = CommandTest;

TEST_F(Outputs, OneThatCannotBeWrittenIsRefusedBeforeTheWork) {
  sandbox_.shell("echo old > kept; chmod a-w kept; ln -s kept link; mkdir folder");
  // The work would end at its time limit, with exit code 3.
  const std::string endless = "run examples/repressilator.bnet --steps 1000000000000 --time-limit 5 ";
  for (const char* option : {"-o", "--html", "--dot", "--svg"}) {
    for (const char* path : {"missing/out", "folder", "kept", "link", "kept/out", "''"})
      expect_refused(fmt::format("{}{} {}", endless, option, path), "cannot write");
  }
  for (const char* command : {"check examples/crossing.rxs --witness", "check examples/crossing.rxs --nusmv",
                              "test examples/crn/subtraction.tests --junit"})
    expect_refused(std::string(command) + " kept", "cannot write");
  EXPECT_EQ(sandbox_.shell("microtome step examples/lac-operon.rxs", "save kept\n").exit, 2);
  EXPECT_EQ(sandbox_.read("kept"), "old\n");
}

TEST_F(Outputs, AFailedWriteToStandardOutputNeverExitsWithZero) {
  for (const char* command : {"--help", "--version", "--reference", "run --help", "run examples/lac-operon.rxs",
                              "step examples/lac-operon.rxs", "convert examples/lac-operon.rxs --to rxs",
                              "reduce examples/crossing.rxs -o small.rxs"}) {
    for (const char* target : {">/dev/full", ">&-"})
      expect_refused(fmt::format("{} {}", command, target), "standard output");
  }
}

}  // namespace
}  // namespace microtome::testing
