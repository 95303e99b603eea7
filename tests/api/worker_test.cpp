// The messages of docs/reference/worker.md.

#include "helpers/commands.hpp"
#include "helpers/endless.hpp"
#include "support/text.hpp"

namespace microtome::testing {
namespace {

using ::testing::HasSubstr;

class Worker : public CommandTest {
 protected:
  static std::vector<nlohmann::json> lines_of(const Outcome& outcome) {
    EXPECT_EQ(outcome.exit, 0) << outcome.err;
    std::vector<nlohmann::json> lines;
    for (const std::string_view line : split(outcome.out, '\n')) {
      if (!line.empty()) lines.push_back(nlohmann::json::parse(line));
    }
    return lines;
  }

  /// The last answer to each message, without the news that came before it.
  std::vector<nlohmann::json> replies_to(const std::string& input) const {
    std::vector<nlohmann::json> lines = lines_of(sandbox_.run({"worker"}, input));
    std::erase_if(lines, [](const nlohmann::json& line) { return !line.contains("status"); });
    return lines;
  }
};

TEST_F(Worker, ExitsWithZeroAtTheEndOfItsInput) {
  EXPECT_TRUE(replies_to("").empty());
  EXPECT_TRUE(replies_to("\n \r\n").empty());
}

TEST_F(Worker, KeepsAModelLoadedUntilItIsUnloaded) {
  const auto replies = replies_to(R"({"id": 1, "load": "m.rxs", "files": {"m.rxs": "a -> b\ninit a"}}
{"id": 2, "command": "check", "model": "m.rxs", "options": {"property": "AG !b", "knockout": ["a"]}}
{"id": 3, "command": "check", "model": "m.rxs", "options": {"property": "AG !b", "knockout": null}}
{"id": 4, "unload": "m.rxs"}
{"id": "five", "command": "run", "model": "m.rxs"})");
  ASSERT_EQ(replies.size(), 5U);
  EXPECT_EQ(replies[0]["format"], "rxs");
  EXPECT_EQ(replies[1]["status"], "done");
  EXPECT_EQ(replies[2]["status"], "violated") << "a knock-out must not outlast its request";
  EXPECT_EQ(replies[4]["id"], "five");
  EXPECT_THAT(replies[4]["error"]["text"], HasSubstr("no model is loaded"));
}

TEST_F(Worker, GivesEachFormThatIsAskedFor) {
  const auto replies = replies_to(
      R"({"command": "run", "file": "examples/lac-operon.rxs", "forms": ["text", "csv", "html", "dot"]})");
  ASSERT_EQ(replies.size(), 1U);
  EXPECT_EQ(replies[0]["text"], microtome("run examples/lac-operon.rxs").out);
  EXPECT_EQ(replies[0]["csv"], microtome("run examples/lac-operon.rxs --csv").out);
  microtome("run examples/lac-operon.rxs --html page --dot graph");
  EXPECT_TRUE(replies[0]["html"] == sandbox_.read("page"));
  EXPECT_EQ(replies[0]["dot"], sandbox_.read("graph"));
}

TEST_F(Worker, AnswersABadMessageAndGoesOn) {
  const std::vector<std::string> bad{
      "not JSON",
      "[1]",
      R"({"id": [1], "describe": true})",
      R"({"id": 1})",
      R"({"command": "run", "file": "examples/lac-operon.rxs", "knockout": "cAMP"})",
      R"({"command": "reduce", "file": "examples/crossing.rxs", "options": {"output": "-"}})",
      R"({"command": 7, "file": "examples/lac-operon.rxs"})",
      R"({"command": "run"})",
      R"({"command": "rnu", "file": "examples/lac-operon.rxs"})",
      R"({"command": "run", "file": "-"})",
      R"({"command": "run", "file": "examples/lac-operon.rxs", "options": []})",
      R"({"command": "run", "file": "examples/lac-operon.rxs", "options": {"steps": {}}})",
      R"({"command": "run", "file": "examples/lac-operon.rxs", "options": {"steps": -1}})",
      R"({"command": "run", "file": "examples/lac-operon.rxs", "options": {"steps": true}})",
      R"({"command": "run", "file": "examples/lac-operon.rxs", "options": {"html": []}})",
      R"({"command": "run", "file": "examples/lac-operon.rxs", "options": {"last": "no"}})",
      R"({"command": "run", "file": "examples/lac-operon.rxs", "operands": ["extra"]})",
      R"({"command": "run", "file": "examples/lac-operon.rxs", "forms": ["pdf"]})",
      R"({"command": "run", "file": "examples/lac-operon.rxs", "forms": ["junit"]})",
      R"({"load": "m.rxs", "files": {"m.rxs": "r: a -> "}})"};
  const auto replies = replies_to(join(bad, "\n") + "\n{\"describe\": true}\n");
  ASSERT_EQ(replies.size(), bad.size() + 1);
  for (std::size_t i = 0; i < bad.size(); ++i) EXPECT_EQ(replies[i]["exit"], 2) << bad[i];
  EXPECT_EQ(replies[bad.size() - 1]["error"]["column"], 9);
  EXPECT_EQ(replies.back()["commands"][0]["name"], "info");
}

TEST_F(Worker, TakesNullAndAnEmptyListForNothing) {
  const auto replies = replies_to(R"({"load": "examples/crossing.rxs", "cancel": null, "format": null}
{"command": "check", "model": "examples/crossing.rxs", "options": {"property": [], "knockout": []}}
{"command": "run", "file": "examples/lac-operon.rxs", "options": {"init": []}})");
  ASSERT_EQ(replies.size(), 3U);
  EXPECT_EQ(replies[1]["json"], json("check examples/crossing.rxs"));
  EXPECT_TRUE(replies[1]["json"]["setting"]["init"].is_null());
  EXPECT_EQ(replies[2]["json"]["setting"]["init"], nlohmann::json::array());
  EXPECT_EQ(replies[2]["json"]["steps"][0]["result"], nlohmann::json::array());
}

TEST_F(Worker, KeepsTheFilesOfALoadedSuite) {
  const auto replies = replies_to(
      R"~({"load": "a.tests", "files": {"a.tests": "model n.crn\ninputs X\ntest t: FG(Y == X[0])", "n.crn": "X -> Y"}}
{"command": "test", "model": "a.tests", "options": {"runs": 2}})~");
  EXPECT_EQ(replies.at(1)["status"], "done");
}

TEST_F(Worker, ALoadedModelKeepsItsFilesAsTheyWere) {
  write("main.csp", "include \"part.csp\"\nassert P :[deadlock free]\n");
  write("part.csp", "channel a\nP = a -> P\n");
  const nlohmann::json loaded = replies_to(R"({"load": "main.csp"})").at(0);
  EXPECT_EQ(loaded["files"]["part.csp"], sandbox_.read("part.csp"));
  write("part.csp", "P = STOP\n");
  const nlohmann::json again{{"load", "main.csp"}, {"files", loaded["files"]}};
  EXPECT_EQ(replies_to(again.dump() + "\n" + R"({"command": "check", "model": "main.csp"})").at(1)["status"],
            "done");
}

TEST_F(Worker, ChangesMakeAMutantThatCanBeAnOperand) {
  const auto replies = replies_to(R"({"load": "examples/apoptosis.rxs", "as": "m"}
{"command": "check", "model": "m", "changes": {"knockout": ["p53"]}}
{"command": "compare", "model": "m", "operands": [{"model": "m", "changes": {"knockout": ["p53"]}}]}
{"command": "compare", "model": "m", "operands": [{"model": "m"}]}
{"command": "check", "model": "m", "changes": {"init": ["p53"]}})");
  ASSERT_EQ(replies.size(), 5U);
  EXPECT_EQ(replies[1]["json"], json("check examples/apoptosis.rxs --knockout p53"));
  EXPECT_EQ(replies[2]["json"]["same"], false);
  EXPECT_EQ(replies[3]["json"]["same"], true);
  EXPECT_EQ(replies[4]["status"], "error");
}

TEST_F(Worker, GivesASpareFormOnlyIfTheResultHasItAndTheWorkWasSlow) {
  const auto replies = replies_to(
      R"({"command": "run", "file": "examples/lac-operon.rxs", "spare": {"csv": 0, "text": 1000, "junit": 0}})");
  EXPECT_EQ(replies.at(0)["csv"], microtome("run examples/lac-operon.rxs --csv").out);
  EXPECT_FALSE(replies[0].contains("text") || replies[0].contains("junit"));
}

TEST_F(Worker, ExitsInTheMiddleOfItsWorkOnceNobodyReads) {
  write("counter.bnet", counter_network(60));
  const Outcome outcome = sandbox_.shell("timeout 60 microtome worker | true; exit ${PIPESTATUS[0]}",
                                         R"({"command": "states", "file": "counter.bnet"})");
  EXPECT_EQ(outcome.exit, 141);
}

TEST_F(Worker, AMessageThatIsCancelledWhileItWaitsIsNotBegun) {
  write("counter.bnet", counter_network(60));
  const auto replies = replies_to(R"({"id": 1, "command": "states", "file": "counter.bnet"}
{"id": 2, "command": "convert", "file": "examples/lac-operon.rxs", "options": {"output": "new.rxs"}}
{"cancel": 2}
{"cancel": 1})");
  EXPECT_EQ(replies.at(1)["status"], "interrupted");
  EXPECT_FALSE(sandbox_.has("new.rxs"));
}

TEST_F(Worker, TellsOfProgressAndCancelsTheRequestThatIsNamed) {
  write("counter.bnet", counter_network(60));
  write("first", R"({"id": 1, "command": "check", "file": "counter.bnet", "options": {"property": "AG !full"}}
{"id": 2, "command": "lint", "file": "examples/lac-operon.rxs"}
)");
  const auto lines = lines_of(sandbox_.shell(
      R"((cat first; until grep -q progress log; do sleep 0.05; done; echo '{"cancel": 1}') 2>/dev/null )"
      "| microtome worker >log; cat log"));
  ASSERT_GE(lines.size(), 3U);
  EXPECT_TRUE(lines[0]["progress"]["done"].is_number());
  const nlohmann::json& cancelled = lines[lines.size() - 2];
  EXPECT_EQ(cancelled["status"], "interrupted");
  EXPECT_EQ(cancelled["json"]["complete"], false);
  EXPECT_EQ(lines.back()["complete"], true);
}

}  // namespace
}  // namespace microtome::testing
