// Scripts with known answers.

#include <fmt/core.h>
#include <gmock/gmock.h>
#include <gmpxx.h>

#include "csp/scripts.hpp"
#include "helpers/cases.hpp"
#include "support/text.hpp"

namespace microtome::testing {
namespace {

std::string with_size(std::string text, const std::string& size) {
  const std::size_t start = text.find("\nN = ") + 5;
  return text.replace(start, text.find('\n', start) - start, size);
}

Verdict verdict_named(std::string_view word) {
  return word.starts_with("holds") ? Verdict::Holds : Verdict::Fails;
}

/// The table takes this row from the script's comment, "this should succeed", and the script does not bear it out.
constexpr std::string_view disputed_row = "libcspm/phone.csp,280,";

TEST(CspCases, SlowRecordedVerdictsMatchInBothEngines) {
  REQUIRE_CASES();
  const Source table = Source::read(case_path("csp/expected.csv"));
  int checked = 0;
  for (std::size_t line = 2; line <= table.line_count(); ++line) {
    const std::string row(table.line(line));
    if (row.empty() || row.starts_with(disputed_row)) continue;
    const auto cells = split(row, ',');
    CspScript script(Source::read(case_path("csp/" + std::string(cells[0]))));
    const auto assertion = std::ranges::find(script.assertions(), std::stoul(std::string(cells[1])),
                                             [](const csp::Assertion& one) { return one.place.line(); });
    ASSERT_NE(assertion, script.assertions().end()) << row;
    for (const engine::Engine engine : both_csp_engines) {
      EXPECT_EQ(script.check(*assertion, engine).verdict, verdict_named(cells[cells.size() - 2])) << row;
    }
    ++checked;
  }
  EXPECT_GE(checked, 69);
}

/// A caller who hangs up is in GetBack, which does not accept Isbusy. An exchange that has found the callee busy
/// offers nothing else, so the two block each other for ever. With that one branch added, the comment is right.
TEST(CspCases, SlowTelephoneNetworkDeadlocksForWantOfOneBranch) {
  REQUIRE_CASES();
  std::string text = read_whole(case_path("csp/libcspm/phone.csp"));
  const csp::AssertionResult written = CspScript(text).check("Network :[deadlock free]", engine::Engine::Explicit);
  ASSERT_EQ(written.verdict, Verdict::Fails);
  EXPECT_THAT(written.witness->trace(), ::testing::Contains(::testing::StartsWith("hangup")));
  text.insert(text.find("[] busy!x?e -> GetBack(x)"), "[] mc.ch(x).Isbusy!Plus -> Phone(x)\n");
  EXPECT_TRUE(CspScript(text).holds("Network :[deadlock free]", engine::Engine::Explicit));
}

/// The verdict stands in a comment on the assertion's line or the one before.
void expect_commented_verdicts(const std::filesystem::path& path, engine::Engine engine) {
  const Source source = Source::read(path);
  CspScript script(source);
  ASSERT_FALSE(script.assertions().empty()) << path;
  for (const csp::Assertion& assertion : script.assertions()) {
    std::string_view line = source.line(assertion.place.line());
    if (line.find("-- ") == std::string_view::npos) line = source.line(assertion.place.line() - 1);
    const std::string comment = lower_case(line.substr(line.find("-- ") + 3));
    ASSERT_TRUE(comment.starts_with("holds") || comment.starts_with("fails")) << line;
    EXPECT_EQ(script.check(assertion, engine).verdict, verdict_named(comment)) << path << ": " << assertion.text;
  }
}

TEST(CspCases, EveryCommentedVerdictMatchesInBothEngines) {
  REQUIRE_CASES();
  for (const auto& path : case_files("csp/own", ".csp")) {
    for (const engine::Engine engine : both_csp_engines) expect_commented_verdicts(path, engine);
  }
  CspScript chemotaxis(Source::read(case_path("csp/own/chemotaxis.csp")));
  EXPECT_EQ(chemotaxis.census("GOOD").states, "84");
  EXPECT_EQ(chemotaxis.census("GOOD").transitions, "188");
  EXPECT_EQ(CspScript(Source::read(case_path("csp/own/crossing.csp"))).census("SYS(9)").states, "31");
}

TEST(CspExamples, HaveTheVerdictsThatTheyState) {
  for (const auto& entry : std::filesystem::directory_iterator(project_root() / "examples/csp")) {
    expect_commented_verdicts(entry.path(), engine::Engine::Auto);
  }
}

TEST(CspCases, SlowCountsMatch) {
  REQUIRE_CASES();
  const Source table = Source::read(case_path("csp/own/counts.csv"));
  ASSERT_GT(table.line_count(), 39);
  for (std::size_t line = 2; line <= table.line_count() && !table.line(line).empty(); ++line) {
    const auto cells = split(table.line(line), ',');
    const std::string size(cells[1]);
    const bool is_kanban = cells[0] == "kanban";
    const bool is_ring = cells[0] == "meddly_phils";
    const std::string process = is_kanban ? "KANBAN(" + size + ")" : is_ring ? "SYSTEM" : std::string(cells[0]);
    CspScript script(is_kanban ? read_whole(project_root() / "examples/csp/kanban.csp")
                               : with_size(read_whole(is_ring ? project_root() / "examples/csp/ring.csp"
                                                              : cases_root() / "csp/own/phils.csp"),
                                           size));
    SCOPED_TRACE(process + " at " + size);
    for (const engine::Engine engine : both_csp_engines) {
      if (engine == engine::Engine::Explicit && cells[2].size() > 5) continue;
      const csp::Census census = script.census(process, engine);
      EXPECT_EQ(census.states, cells[2]);
      if (cells[3].empty()) continue;
      EXPECT_EQ(census.transitions, cells[3]);
      EXPECT_EQ(census.deadlocks, cells[4]);
      const csp::AssertionResult result = script.check(process + " :[deadlock free [F]]", engine);
      EXPECT_EQ(result.witness ? std::to_string(result.witness->trace().size()) : "", cells[5]);
    }
  }
}

TEST(CspCases, SlowThousandPhilosophers) {
  REQUIRE_CASES();
  const Sandbox sandbox;
  sandbox.write("phils.csp", with_size(read_whole(case_path("csp/own/phils.csp")), "1000"));
  mpz_class states;
  mpz_ui_pow_ui(states.get_mpz_t(), 3, 1000);
  --states;
  EXPECT_EQ(sandbox.run({"states", "phils.csp", "--process", "SYM", "--json"}).json()["states"], states.get_str());

  const Outcome outcome = sandbox.run({"check", "phils.csp", "--json"});
  EXPECT_EQ(outcome.exit, 1);
  const auto results = outcome.json()["results"];
  EXPECT_EQ(results[0]["verdict"], "fails");
  EXPECT_EQ(results[1]["verdict"], "holds");
  EXPECT_EQ(results[1]["states"], states.get_str());
  const auto trace = results[0]["trace"].get<std::vector<std::string>>();
  std::set<std::string> left_forks;
  for (int i = 0; i < 1000; ++i) left_forks.insert(fmt::format("takeL.{}", i));
  EXPECT_EQ(trace.size(), 1000);
  EXPECT_EQ(std::set(trace.begin(), trace.end()), left_forks);
}

}  // namespace
}  // namespace microtome::testing
