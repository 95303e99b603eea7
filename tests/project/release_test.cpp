// The library's interface, and the copy that a user installs.

#include <fmt/core.h>
#include <gmock/gmock.h>

#include <microtome/microtome.hpp>

#include "helpers/program.hpp"

namespace microtome::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::ThrowsMessage;

const std::string build_folder = shell_word(std::filesystem::path(MICROTOME_PROGRAM).parent_path());

TEST(Library, RunsSlicesExplainsAndChecks) {
  const auto model = ReactionModel::parse("a -> b + c | d\na + c -> d | d\nenvironment {a, b}^3.0");
  EXPECT_THAT(model.entities(), ElementsAre("a", "b", "c", "d"));
  EXPECT_THAT(model.run().at(2).result, ElementsAre("b", "c", "d"));
  EXPECT_THAT(model.run({.context = "rec X. {}.X", .init = {{"a"}}, .knockout = {"b"}, .steps = 1}).back().result,
              ElementsAre("c"));
  EXPECT_THAT(model.slice({"d"}, 2).steps.at(1).fired, ElementsAre(2));
  const Account why = model.why({"!b"}, 1, {.force = {"d"}});
  EXPECT_TRUE(why.causes.empty());
  EXPECT_THAT(why.text, HasSubstr("as d is there"));
  EXPECT_EQ(model.check("AG !d").verdict, Decision::Verdict::Fails);
  EXPECT_EQ(model.check("AG !d").witness.size(), 3U);
  EXPECT_EQ(model.check("AG !d", {.knockout = {"c"}}).verdict, Decision::Verdict::Holds);
}

TEST(Library, TakesAFormulaAsAFormulaAndInfinityAsNoLimit) {
  const auto model = ReactionModel::parse("a -> b\ninit a\nproperty a = AG !b\nproperty tree = AG b");
  EXPECT_EQ(model.check("a").verdict, Decision::Verdict::Holds);
  EXPECT_EQ(model.check("true", {.time_limit = std::numeric_limits<double>::infinity()}).verdict,
            Decision::Verdict::Holds);
  EXPECT_THAT(model.why({"b"}, 1).text, ::testing::Not(HasSubstr("Warning")));
}

TEST(Library, ReportsFaultsAndLimitsAsExceptions) {
  EXPECT_THAT([] { ReactionModel::parse("r: a -> "); }, ThrowsMessage<Error>(HasSubstr("model:1:9: error")));
  const auto model = ReactionModel::parse("alpha -> b\nenvironment rec X. {alpah}.X");
  EXPECT_THAT(model.warnings(), ElementsAre(HasSubstr("did you mean 'alpha'?")));
  EXPECT_THROW(model.why({"b"}, 1), Error);
  EXPECT_THROW(model.run({.steps = 1'000'000'000, .time_limit = 0.01}), Undecided);
}

TEST(Manual, TheCommandReferenceIsCurrent) {
  EXPECT_TRUE(Sandbox().run({"--reference"}).out == read_whole(project_root() / "docs/reference/commands.md"))
      << "run: build/microtome --reference > docs/reference/commands.md";
}

TEST(Manual, BashCompletesCommandsAndTheirOptions) {
  const auto completions = [](const std::string& words, int index) {
    return Sandbox()
        .shell("bash -c " + shell_word(fmt::format("eval \"$(microtome --completion)\"; COMP_WORDS=({}); "
                                                   "COMP_CWORD={}; _microtome; echo ${{COMPREPLY[*]}}",
                                                   words, index)))
        .out;
  };
  EXPECT_EQ(completions("microtome sl", 1), "slice\n");
  EXPECT_EQ(completions("microtome why m.rxs --mi", 3), "--minimal\n");
}

TEST(Installed, ACopyFindsItsExamplesAndServesFindPackageSlow) {
  const Sandbox sandbox;
  const Outcome outcome = sandbox.shell("set -e; rm -r examples; cmake --install " + build_folder +
                                        " --prefix \"$PWD/usr\" >&2; "
                                        "usr/bin/microtome slice examples/lac-operon.rxs --mark lacZ | tail -1; "
                                        "grep -c -m 1 '^.SS why' usr/share/man/man1/microtome.1; "
                                        "own=$(usr/bin/microtome --examples); cmake -G Ninja -S \"$own/library\" "
                                        "-B client -DCMAKE_PREFIX_PATH=\"$PWD/usr\" >&2; "
                                        "cmake --build client >&2; client/why_not \"$own/lac-operon.rxs\" lacZ 4");
  EXPECT_EQ(outcome.out, "Kept 9 of 28 reaction firings.\n1\nglucose at step 2\n") << outcome.err;
  const Outcome requests = sandbox.shell(
      "set -e; own=$(usr/bin/microtome --examples); cmake -G Ninja -S \"$own/requests\" -B other "
      "-DCMAKE_PREFIX_PATH=\"$PWD/usr\" >&2; cmake --build other >&2; "
      "other/lethal \"$own/apoptosis.rxs\" 'AG !death' p53 Akt");
  EXPECT_EQ(requests.out, "Akt\n") << requests.err;
}

TEST(Installed, TheDebianPackageSlicesAnExampleSlow) {
  const Sandbox sandbox;
  if (sandbox.shell("command -v dpkg-shlibdeps").exit != 0) GTEST_SKIP() << "needs dpkg-dev";
  const Outcome outcome = sandbox.shell(
      "set -e; rm -r examples; cpack --config " + build_folder +
      "/CPackConfig.cmake -B package >&2; dpkg-deb -x package/*.deb root; "
      "dpkg-deb -f package/*.deb Depends; root/usr/bin/microtome slice examples/lac-operon.rxs --mark lacZ");
  EXPECT_THAT(outcome.out, ::testing::AllOf(HasSubstr("libsbml5"), HasSubstr("Kept 9 of 28"))) << outcome.err;
}

}  // namespace
}  // namespace microtome::testing
