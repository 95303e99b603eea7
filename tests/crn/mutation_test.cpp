#include "crn/suite/mutation.hpp"

#include <gmock/gmock.h>

#include <cmath>
#include <set>

#include "crn/formats/tables.hpp"
#include "crn/networks.hpp"
#include "helpers/cases.hpp"
#include "helpers/errors.hpp"
#include "support/csv.hpp"

namespace microtome::testing {
namespace {

using ::testing::HasSubstr;
using NamedRow = std::map<std::string, std::string>;

std::vector<NamedRow> published_rows(const std::string& name) {
  const std::vector<CsvRow> rows = read_csv(Source::read(case_path("crn/chemtest/" + name)));
  std::vector<NamedRow> named(rows.size() - 1);
  for (std::size_t row = 1; row < rows.size(); ++row) {
    for (std::size_t i = 0; i < rows[row].size(); ++i) named[row - 1][rows[0][i].text] = rows[row][i].text;
  }
  return named;
}

/// The cell of a result of `mutate` for the row's test and model, where S0 and its like are the original.
const nlohmann::json& cell_for(const nlohmann::json& result, const NamedRow& row) {
  const int mutant = std::stoi(row.at("model").substr(1));
  return (mutant == 0 ? result : result["mutants"][mutant - 1])["tests"][std::stoi(row.at("test")) - 1];
}

nlohmann::json run_papers_study(const std::string& name, const std::string& subject,
                                const std::string& more = "") {
  return Sandbox()
      .shell(fmt::format("microtome mutate examples/crn/{}.tests --cases {} --where subject={} --json {}", name,
                         shell_word(case_path("crn/chemtest/inputs.csv")), subject, more))
      .json();
}

TEST(Mutation, SlowKillsWhatThePaperKillsInEveryRobustCell) {
  REQUIRE_CASES();
  const std::map<std::string, nlohmann::json> results{{"S", run_papers_study("subtraction", "S")},
                                                      {"H", run_papers_study("hailstone", "H")}};
  int compared = 0;
  for (const NamedRow& row : published_rows("kill_matrix.csv")) {
    if (row.at("robust") == "not_robust") continue;
    const nlohmann::json& cell = cell_for(results.at(row.at("subject")), row);
    EXPECT_EQ(cell["verdict"] != "pass", row.at("published_class") != "none")
        << row.at("model") << ", test " << row.at("test");
    EXPECT_EQ(cell.value("kills", false), cell["verdict"] != "pass");
    ++compared;
  }
  EXPECT_EQ(compared, 183);
}

TEST(Mutation, SlowFailsAboutAsManyMajorityCasesAsThePaper) {
  REQUIRE_CASES();
  const nlohmann::json result =
      run_papers_study("majority", "A", "--test someone_wins --test x1_wins --test x2_wins --test none_undecided");
  for (const NamedRow& row : published_rows("am_functional_matrix.csv")) {
    const nlohmann::json& cell = cell_for(result, row);
    EXPECT_NEAR(cell["always"].get<int>() + cell["flaky"].get<int>(),
                std::stoi(row.at("published_det")) + std::stoi(row.at("published_flaky")), 10)
        << row.at("model") << ", test " << row.at("test");
  }
}

TEST(Mutation, RandomMutantsAreDistinctSingleChangesOfEveryKind) {
  const crn::Network network = network_from("X1 -> Y @ 3\nX2 + Y -> 0");
  const std::vector<crn::Mutant> mutants = crn::random_mutants(network, 100, 1);
  std::set<std::string> texts;
  for (const crn::Mutant& mutant : mutants) {
    texts.insert(crn::mutant_text(network, mutant));
    EXPECT_FALSE(crn::is_plainly_equivalent(network, mutant));
    EXPECT_EQ(crn::mutated(network, mutant).reactions.size(), !mutant.reaction ? 3 : mutant.replacement ? 2 : 1);
  }
  EXPECT_EQ(texts.size(), 100);
  EXPECT_THAT(texts, ::testing::IsSupersetOf({"remove 2: X2 + Y -> 0", "change 2: X2 + Y -> 0 becomes Y -> 0",
                                              "change 1: X1 -> Y becomes X1 -> 2 Y",
                                              "change 1: X1 -> Y becomes X2 -> Y"}));
  EXPECT_LT(crn::random_mutants(network_from("A -> 0"), 1000, 1).size(), 20);
}

TEST(Mutation, ALawFollowsItsNewReactants) {
  const crn::Network network = network_from("A -> B");
  crn::Reaction reaction = network.reactions[0];
  reaction.law = operation(Expression::Op::Multiply, number(3), variable(0));
  const crn::Reaction product = crn::rewritten(network, reaction, {{1, 2}}, {});
  EXPECT_TRUE(!product.law && product.rate == 3);
  reaction.law = operation(Expression::Op::Add, number(3), variable(0));
  const crn::Reaction guarded = crn::rewritten(network, reaction, {{1, 2}}, {});
  EXPECT_EQ(evaluate(*guarded.law, std::vector<double>{1, 2}), 4);
  EXPECT_EQ(evaluate(*guarded.law, std::vector<double>{1, 1}), 0);
}

TEST(Mutation, ShowsEachFate) {
  const Sandbox sandbox;
  sandbox.write("m.csv",
                "name,operation,reaction,new\ngone,remove,2,\nidle,add,,Y -> Y\nfaster,change,1,X1 -> Y @ "
                "2\nboom,add,,2 Y -> 3 Y\n");
  const Outcome outcome =
      sandbox.run({"mutate", "examples/crn/subtraction.tests", "--mutants", "m.csv", "--junit", "m.xml"});
  EXPECT_EQ(outcome.exit, 0);
  EXPECT_THAT(outcome.out, HasSubstr("Killed:\n  gone  remove 2: X2 + Y -> 0"));
  EXPECT_THAT(outcome.out, HasSubstr("not scored:\n  idle"));
  EXPECT_THAT(outcome.out, HasSubstr("from the original:\n  faster  change 1: X1 -> Y becomes X1 -> Y @ 2"));
  EXPECT_THAT(outcome.out, HasSubstr("1,000,000 firings or broke a law:\n  boom"));
  EXPECT_THAT(outcome.out, HasSubstr("caught 2 of 3 mutants"));
  EXPECT_THAT(sandbox.read("m.xml"), HasSubstr(R"(tests="4" failures="1" errors="0" skipped="1")"));
}

TEST(Mutation, ATestThatTheOriginalFailsKillsOnlyWhatIsClearlyWorse) {
  const Sandbox sandbox;
  sandbox.write("coin.crn", "A -> L @ 4\nA -> R\ninit A = 1\n");
  sandbox.write("coin.tests", "model coin.crn\nmutants m.csv\ntest left: FG(L == 1)\n");
  sandbox.write("m.csv", "name,operation,reaction,new\nalike,change,2,A -> R @ 1.1\nworse,change,2,A -> R @ 20\n");
  const Outcome outcome = sandbox.run({"mutate", "coin.tests", "--json"});
  EXPECT_EQ(outcome.exit, 1);
  EXPECT_THAT(outcome.err, HasSubstr("the original network itself fails left"));
  EXPECT_EQ(outcome.json()["mutants"][0]["fate"], "survived");
  EXPECT_EQ(outcome.json()["mutants"][1]["fate"], "killed");
}

TEST(Mutation, LocatesFaultsInATable) {
  const crn::Network network = network_from("A -> B");
  for (const auto& [row, fault] : NamedRow{{"m,remove,2,", "2:10: the reactions are numbered from 1 to 1"},
                                           {"m,add,,A -> C", "2:13: unknown species 'C'"},
                                           {"m,swap,1,", "2:3: expected 'add'"},
                                           {"m,change,1,", "expected a species"},
                                           {"m,remove,1,\nm,remove,1,", "3:1: each mutant needs a name"}}) {
    EXPECT_THAT(
        error_of([&] { crn::read_mutant_table(Source("m.csv", "name,operation,reaction,new\n" + row), network); }),
        HasSubstr(fault));
  }
}

}  // namespace
}  // namespace microtome::testing
