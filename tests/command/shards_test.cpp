#include <fmt/core.h>
#include <gmock/gmock.h>

#include "helpers/program.hpp"

namespace microtome::testing {
namespace {

using ::testing::HasSubstr;

void write_shards(const Sandbox& sandbox, const std::string& command, int count,
                  const std::string& stem = "part") {
  for (int index = 1; index <= count; ++index) {
    const Outcome outcome = sandbox.shell(
        fmt::format("microtome {0} --shard {1}/{2} --threads {1} -o {3}{1}.json", command, index, count, stem));
    ASSERT_EQ(outcome.exit, 0) << outcome.err;
  }
}

TEST(Shards, SlowMergeIntoExactlyTheUnshardedResult) {
  for (const std::string command :
       {"test examples/crn/majority.tests --runs 8 --time 0.01,0.5 --trials 2 --test x1_wins --test more_x1_time",
        "mutate examples/crn/subtraction.tests --random 6 --runs 8 --seed 3",
        "test examples/crn/hailstone.tests --init X1=4 --test halves"}) {
    const Sandbox sandbox;
    const std::array forms{"--html out.html --junit out.xml; cat out.html out.xml", "--json", "--csv"};
    std::vector<Outcome> whole;
    for (const char* form : forms) whole.push_back(sandbox.shell(fmt::format("microtome {} {}", command, form)));
    write_shards(sandbox, command, 3);
    // The shards hold all that is needed.
    sandbox.shell("rm -r examples out.html out.xml");
    for (std::size_t i = 0; i < forms.size(); ++i) {
      const Outcome merged =
          sandbox.shell(fmt::format("microtome merge part3.json part1.json part2.json {}", forms[i]));
      EXPECT_GT(merged.out.size(), 80);
      EXPECT_TRUE(merged.out == whole[i].out) << command << " " << forms[i] << "\n" << merged.err;
      EXPECT_EQ(merged.exit, whole[i].exit);
    }
  }
}

TEST(Shards, MergeRefusesWhatIsMissingRepeatedCutOffOrMismatched) {
  const Sandbox sandbox;
  const std::string command = "test examples/crn/subtraction.tests --runs 4";
  write_shards(sandbox, command, 2);
  write_shards(sandbox, command, 3, "third");
  write_shards(sandbox, command + " --seed 2", 2, "seeded");
  sandbox.shell(
      "echo 'Y -> 0' >> examples/crn/subtraction.crn; head -c -40 part2.json > cut.json; : > empty.json; "
      "sed 's/\"records\":\\[\\[/&1/' part2.json > edited.json");
  write_shards(sandbox, command, 2, "changed");
  for (const auto& [files, fault] : std::map<std::string, std::string>{
           {"part1.json", "shard 2/2 is missing"},
           {"third2.json", "shards 1/3 and 3/3 are missing"},
           {"part1.json part2.json part1.json", "shard 1/2 is repeated"},
           {"part1.json cut.json", "cut.json: error: this shard is cut off"},
           {"empty.json part1.json", "empty.json: error: this shard is cut off"},
           {"part1.json edited.json", "changed after it was written"},
           {"part1.json third2.json", "in the number of shards"},
           {"part1.json seeded2.json", "in the option --seed"},
           {"part1.json changed2.json", "in the content of 'examples/crn/subtraction.crn'"},
           {"examples/crn/subtraction.crn", "not a shard"},
           {"part1.json part2.json -o part2.json", "would overwrite"}}) {
    const Outcome outcome = sandbox.shell("microtome merge " + files);
    EXPECT_EQ(outcome.exit, 2) << files;
    EXPECT_THAT(outcome.err, HasSubstr(fault));
    EXPECT_EQ(outcome.out, "");
  }
}

TEST(Shards, TheOptionIsChecked) {
  const Sandbox sandbox;
  for (const char* shard : {"0/2", "3/2", "2", "1/x", "1/0"}) {
    EXPECT_THAT(sandbox.run({"test", "examples/crn/subtraction.tests", "--shard", shard}).err,
                HasSubstr("--shard takes I/N"));
  }
  EXPECT_THAT(sandbox.run({"test", "examples/crn/subtraction.tests", "--shard", "1/2", "--html", "a.html"}).err,
              HasSubstr("give --html to 'microtome merge'"));
}

TEST(Shards, SlowTheWorkflowResumesAfterAJobIsKilled) {
  const Sandbox sandbox;
  if (sandbox.shell("command -v snakemake").exit != 0) GTEST_SKIP() << "snakemake is not installed";
  sandbox.write("fragile", R"(#!/usr/bin/env bash
echo "$*" | grep -o -e '--shard [0-9/]*' >> started
if [[ $* == *"--shard 2/3"* && ! -e killed ]]; then
  touch killed
  microtome "$@" &
  sleep 0.02
  kill -KILL $!
  kill -KILL $$
fi
exec microtome "$@"
)");
  const std::string command = "test examples/crn/majority.tests --runs 20";
  const std::string workflow = fmt::format(
      "chmod +x fragile; : > started; XDG_CACHE_HOME=$PWD/cache snakemake --snakefile workflow/Snakefile --cores "
      "2 --keep-going "
      "--config microtome=./fragile shards=3 forms='json html' command='{}'",
      command);

  const Outcome broken = sandbox.shell(workflow);
  EXPECT_NE(broken.exit, 0);
  ASSERT_TRUE(sandbox.has("killed")) << broken.err;
  EXPECT_FALSE(sandbox.has("results/result.json"));

  const Outcome resumed = sandbox.shell(workflow);
  ASSERT_EQ(resumed.exit, 0) << resumed.err;
  EXPECT_EQ(sandbox.read("started"), "--shard 2/3\n");
  EXPECT_TRUE(sandbox.read("results/result.json") ==
              sandbox.shell("microtome " + command + " --json --html whole.html").out);
  EXPECT_TRUE(sandbox.read("results/result.html") == sandbox.read("whole.html"));

  EXPECT_EQ(sandbox.shell("echo '# edited' >> examples/crn/majority.crn; " + workflow).exit, 0);
  EXPECT_EQ(sandbox.shell("sort started").out, "--shard 1/3\n--shard 2/3\n--shard 3/3\n");
}

TEST(Shards, SlowTheWorkflowTakesBracesAndWatchesFilesAfterAnEqualsSign) {
  const Sandbox sandbox;
  if (sandbox.shell("command -v snakemake").exit != 0) GTEST_SKIP() << "snakemake is not installed";
  const auto expect_same_as_program = [&](const std::string& options) {
    const std::string command = "screen examples/lac-operon.rxs --target lacZ --knockouts 1 " + options;
    const Outcome outcome = sandbox.shell(
        "XDG_CACHE_HOME=$PWD/cache snakemake --snakefile workflow/Snakefile --cores 2 --config shards=2 command=" +
        shell_word(command));
    ASSERT_EQ(outcome.exit, 0) << outcome.err;
    EXPECT_EQ(sandbox.read("results/result.txt"), sandbox.shell("microtome " + command).out);
  };
  expect_same_as_program("--context '{lactose, glucose}.{lactose}^5.0'");
  for (const char* contexts : {"lactose\nlactose\nlactose\n", "glucose\nglucose\nglucose\n"}) {
    sandbox.write("sugar.txt", contexts);
    expect_same_as_program("--context=sugar.txt");
  }
}

TEST(Shards, ANumberThatFitsNoCounterIsRefused) {
  const Outcome outcome = Sandbox().run({"merge", project_root() / "fuzz/seeds/real-number.shard"});
  EXPECT_EQ(outcome.exit, 2);
  EXPECT_THAT(outcome.err, HasSubstr("was changed after it was written"));
}

}  // namespace
}  // namespace microtome::testing
