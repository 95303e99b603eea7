// Tables as spreadsheets save them give what the clean table gives.
#include "helpers/commands.hpp"
#include "support/text.hpp"

namespace microtome::testing {
namespace {

std::string each_line(const std::string& table, const std::string& before, const std::string& after) {
  std::string text;
  for (const std::string_view line : split(table, '\n')) text += before + std::string(line) + after;
  return text;
}

/// `table` has commas, no quotes, and no line end after its last row.
std::vector<std::string> as_people_save(const std::string& table) {
  const std::string empty_row(std::ranges::count(split(table, '\n')[0], ','), ',');
  std::string semicolons = table;
  std::ranges::replace(semicolons, ',', ';');
  std::string capitals = table;
  std::ranges::transform(table, capitals.begin(), [](unsigned char c) { return std::toupper(c); });
  return {"Results of the second experiment\n\n" + table,
          "Results of the second experiment" + empty_row + "\n" + empty_row + "\n" + table,
          each_line(table, "", "\n" + empty_row + "\n"),
          each_line(table, ",", ",,\r\n"),
          semicolons,
          capitals,
          lower_case(table)};
}

/// A title that is skipped draws a warning, which the clean file does not.
nlohmann::json without_warnings(const Outcome& outcome) {
  nlohmann::json result = outcome.json();
  result.erase("warnings");
  return result;
}

class SavedTable : public CommandTest {
 protected:
  /// `command` reads t.csv.
  void expect_the_same_result(const std::string& command, const std::string& table) const {
    write("t.csv", table);
    const Outcome clean = microtome(command + " --json");
    ASSERT_LE(clean.exit, 1) << clean.err;
    for (const std::string& saved : as_people_save(table)) {
      write("t.csv", saved);
      const Outcome outcome = microtome(command + " --json");
      ASSERT_EQ(outcome.exit, clean.exit) << saved << "\n" << outcome.err;
      EXPECT_TRUE(without_warnings(outcome) == without_warnings(clean)) << saved << "\n" << outcome.err;
    }
    for (const char* error : {"#DIV/0!", "#N/A", "#WERT!", "#NAME?"}) {
      write("t.csv", table + "\n" + error + std::string(std::ranges::count(split(table, '\n')[0], ','), ','));
      expect_refused(command, fmt::format("spreadsheet error {}", error));
    }
  }
};

TEST_F(SavedTable, OfCases) {
  write("m.crn", "X1 -> Y\nX2 -> Y");
  write("m.tests", "model m.crn\ninputs X1, X2\ntest sum: FG(Y == X1[0] + X2[0])");
  expect_the_same_result("test m.tests --runs 2 --cases t.csv", "X1,X2\n10,5\n3,7");
  EXPECT_EQ(json("test m.tests --cases " +
                 write("t.csv", "Cases\n\nx1,x2,\n10,5,\n,,\n# 1,1\n3,7,\n"))["tests"][0]["cases"]
                .size(),
            2U);
  write("m.crn", "X1 -> Y\nX2 -> Y\nx2 -> Y");
  expect_refused("test m.tests --cases t.csv", "'x2' is another species");
}

TEST_F(SavedTable, OfContexts) {
  write("m.rxs", "Egf + Src -> Erk");
  for (const char* table :
       {"step,Egf,Src\n0,1,0\n1,1,1\n2,0,0", "Egf,Src\n1,0\n1,1\n0,0", "entity,0,1,2\nEgf,1,1,0\nSrc,0,1,0"}) {
    expect_the_same_result("run m.rxs --context t.csv", table);
    EXPECT_EQ(microtome("run m.rxs --results --context " + write("t.csv", table)).out, ".\nErk\n.\n") << table;
  }
  EXPECT_EQ(microtome("run m.rxs --results --context " + write("t.txt", "Egf Src#both\nEgf #TODO!\n")).out,
            "Erk\n.\n");
  expect_warned("run m.rxs --context " + write("t.csv", "step,Egf\n5,1\n6,0\n"), "is the context of step 0");
  write("no.rxs", "Egf -> NO | Src");
  EXPECT_EQ(microtome("run no.rxs --results --context " + write("t.csv", "Src,Egf\nno,yes\nyes,no\n")).out,
            "NO\n.\n");
  // Where a blank stands for 0, an empty row is a step.
  EXPECT_EQ(microtome("run m.rxs --results --context " + write("t.csv", "Egf,Src\n1,\n,\n1,1\n")).out,
            ".\n.\nErk\n");
  expect_refused("run m.rxs --context " + write("t.txt", "Egf\n#N/A\nSrc\n"), "spreadsheet error");
}

TEST_F(SavedTable, OfChanges) {
  const std::string screen = "screen examples/apoptosis.rxs --target death --list t.csv";
  expect_the_same_result(screen, "ATM,force Bcl2\nRas,Akt");
  const nlohmann::json listed =
      json(screen.substr(0, screen.size() - 5) + write("l.txt", "ATM, force Bcl2 # a, b\nRas, Akt"));
  expect_the_same_result(screen, "knockout,force\nATM,Bcl2\nRas Akt,");
  write("t.csv", microtome(screen.substr(0, screen.size() - 5) + "l.txt --csv").out);
  EXPECT_EQ(json(screen), listed);
  write("t.csv", "ATN\nRas\n");
  expect_refused(screen, "did you mean 'ATM'");
  write("t.csv", "knockout,overexpress\nRas,Akt\n");
  expect_refused(screen, "no kind of change");
  write("t.csv", "ATM, force Bcl2 # first, knockout; see below\n\tRas, Akt\t# second\n");
  EXPECT_EQ(json(screen), listed);
}

}  // namespace
}  // namespace microtome::testing
