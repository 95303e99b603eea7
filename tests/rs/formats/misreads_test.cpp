// Questions and files that could be taken for something else.

#include <gmock/gmock.h>

#include "helpers/cases.hpp"
#include "helpers/program.hpp"

namespace microtome::testing {
namespace {

using ::testing::HasSubstr;

class Misreads : public ::testing::Test {
 protected:
  Outcome on(const std::string& file, const std::string& text, std::vector<std::string> arguments,
             const std::string& input = {}) const {
    arguments.insert(arguments.begin() + 1, sandbox_.write(file, text));
    return sandbox_.run(arguments, input);
  }
  void expect_refused(const Outcome& outcome, const std::string& message) const {
    EXPECT_EQ(outcome.exit, 2) << outcome.out;
    EXPECT_THAT(outcome.err, HasSubstr(message));
  }

  Sandbox sandbox_;
};

TEST_F(Misreads, AnAbsenceThatDoesNotHoldIsNotExplained) {
  expect_refused(on("m.rxs", "a -> b", {"why", "!b", "--context", "{a}^3.0"}), "'!b' does not hold at step 3");
  expect_refused(on("m.rxs", "a -> b", {"slice", "--mark", "!b", "--context", "{a}^3.0"}),
                 "'!b' does not hold at step 3");
  expect_refused(on("m.rxs", "a -> b", {"why", "!a", "--context", "{a}^3.0", "--at", "1"}),
                 "'!a' does not hold at step 1");
  const Outcome unsupplied =
      on("m.rxs", "a -> b", {"why", "!a", "--context", "{a}.{}.{a}.0", "--at", "1", "--json"});
  EXPECT_EQ(unsupplied.json()["causes"],
            nlohmann::json::parse(R"([{"step": 1, "entity": "a", "in": "context", "present": false}])"));
}

TEST_F(Misreads, OtherNotationsAreNotTakenForNames) {
  expect_refused(on("m.rxs", "a -> b | c after 2\n------\nenvironment {a}^4.0\n", {"run"}), "m.rxs:2:");
  expect_refused(on("m.txt", "a -> b | c after 2\n---\na\n", {"run"}), "no delays");
  for (const char* text : {"a & b -> c", "c --> d", "d -> e | !a"})
    expect_refused(on("m.txt", text, {"run"}), "expected an entity");
  expect_refused(on("m.txt", "A = True\nA* = B and not Random\n", {"run"}), "no single next state");
  expect_refused(on("m.bnet", "targets, factors\nout, sig\n", {"run", "--init", "sig=2"}), "0 or 1");
}

TEST_F(Misreads, NorAreCellsAndLevelsInContextFiles) {
  const auto with = [&](const std::string& name, const std::string& contexts) {
    return on("m.rxs", "a(2) + b -> c", {"run", "--context", sandbox_.write(name, contexts)});
  };
  expect_refused(with("c.csv", "a,b\non,off\noff,off\n"), "found 'on'");
  expect_refused(with("c.csv", "time,a,b\n0,1,1\n0.5,1,0\n7,0,0\n"), "found '0.5'");
  expect_refused(with("c.txt", "a(2) b\n"), "no levels or quotes");
  expect_refused(with("c.txt", "\"NF kB\"\n"), "no levels or quotes");
}

TEST_F(Misreads, SavedContextsReplayWhatTheStepperShowed) {
  on("s.bnet", "targets, factors\nsig, sig\nout, sig\n", {"step"},
     "give sig\ngive {}\ngive {}\nsave s.contexts\n");
  EXPECT_EQ(sandbox_.run({"run", "s.bnet", "--context", "s.contexts", "--results"}).out, "out\nout\nout\n");
  on("n.bnet", "targets, factors\nout, sig\n", {"step", "--init", "sig", "--context", "{sig}^3.0"},
     "give {}\ngive {}\nsave n.contexts\n");
  EXPECT_EQ(sandbox_.run({"run", "n.bnet", "--init", "sig", "--context", "n.contexts", "--results"}).out,
            "out\n.\n");
  EXPECT_THAT(on("m.rxs", "a -> b\nb -> c\nenvironment {a}.{}.0", {"step"}, "until c\n").out,
              HasSubstr("fires at step 2"));
}

TEST_F(Misreads, AComparisonNamesChanceAndItsBound) {
  EXPECT_THAT(on("m.rxs", "a -> b", {"compare", "--context", "rec X. any{a}.X", "--knockout", "a"}).err,
              HasSubstr("may be chance"));
  EXPECT_THAT(
      on("m.rxs", "a -> b after 200", {"compare", "--context", "rec X. {a}.X", "--knockout", "a", "--on", "b"})
          .err,
      HasSubstr("could go on"));
  EXPECT_THAT(on("m.rxs", "a -> b", {"slice", "--forward", "a", "--context", "rec X. any{a}.X"}).out,
              HasSubstr("--seed 1"));
}

TEST_F(Misreads, AGuardKeepsItsMeaningInBioResolve) {
  on("m.rxs", "a -> b\ninit a\nenvironment [a >= 2] {b}.0 + [!(a >= 2)] {}.{}.0", {"convert", "-o", "m.pl"});
  EXPECT_EQ(sandbox_.run({"run", "m.pl", "--results"}).out, "b\n.\n");
  expect_refused(on("m.rxs", "\"A b\" -> b\nenvironment [? in D] {b}.0", {"convert", "-o", "m.pl"}),
                 "'A b' becomes");
}

TEST_F(Misreads, ForcingAnEntityGivesLintNoNewFinding) {
  EXPECT_EQ(on("m.rxs", "a -> b\nb -> c", {"lint", "--force", "c"}).out,
            "Forced: c\n\n" + on("m.rxs", "a -> b\nb -> c", {"lint"}).out);
}

TEST_F(Misreads, TheLevelsOfASpeciesStayInOrder) {
  REQUIRE_CASES();
  const std::string file = case_path("boolean/dialects/35_multivalued.sbml");
  EXPECT_THAT(sandbox_.run({"run", file, "--init", "A_b2", "--knockout", "A_b1", "--steps", "2", "--results"}).out,
              ::testing::Not(HasSubstr("A_b2")));
  EXPECT_EQ(sandbox_.run({"run", file, "--init", "A_b2", "--json"}).json()["steps"][0]["result"],
            (nlohmann::json{"A_b1", "A_b2"}));
}

}  // namespace
}  // namespace microtome::testing
