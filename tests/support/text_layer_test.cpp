#include <gmock/gmock.h>

#include <sstream>

#include "helpers/errors.hpp"
#include "helpers/program.hpp"
#include "support/csv.hpp"
#include "support/output_file.hpp"
#include "support/scanner.hpp"
#include "support/suggest.hpp"
#include "support/text.hpp"

namespace microtome::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using namespace std::string_literals;

std::string decoded(const std::string& bytes) {
  return std::string(Source("file", bytes).text());
}

TEST(TextLayer, ReadsEachEncodingAndLineEnd) {
  const std::string expected = "é a\nb\n";
  EXPECT_EQ(decoded("\xEF\xBB\xBFé a\r\nb\r\n"), expected);
  EXPECT_EQ(decoded("\xE9\xA0"s + "a\rb\r"), expected);
  EXPECT_EQ(decoded("\xFF\xFE\xE9\0 \0a\0\n\0b\0\n\0"s), expected);
  EXPECT_EQ(decoded("\xFE\xFF\0\xE9\0 \0a\0\n\0b\0\n"s), expected);
  EXPECT_EQ(decoded("\xE9\0 \0a\0\n\0b\0\n\0"s), expected);
  EXPECT_EQ(decoded("\xFF\xFE\x35\xD8\xFC\xDE"s), "𝛼");
}

TEST(TextLayer, RefusesWhatIsNotText) {
  EXPECT_THAT(error_of([] { decoded("PK\x03\x04rest"); }), HasSubstr("save it as CSV"));
  EXPECT_THAT(error_of([] { decoded("abc\nde\x01"); }), HasSubstr("2:3: this is not a text file"));
  EXPECT_THAT(error_of([] { decoded("\xFF\xFE"s + "a\0b"s); }), HasSubstr("cut off"));
}

TEST(TextLayer, CountsColumnsInCharactersAndShortensLongLines) {
  const Source source("file", "x\nαβ " + std::string(500, 'a') + " ? tail");
  const Diagnostic found = source.diagnose({source.text().find('?')}, "fault");
  EXPECT_EQ(found.line, 2);
  EXPECT_EQ(found.column, 505);
  EXPECT_LT(found.excerpt.size(), 150);
  EXPECT_EQ(found.excerpt[found.caret], '?');
}

TEST(Scanner, JoinsNamesButNotArrows) {
  const Source source("file", R"(IL-6->"a \"b\"" # rest)");
  Scanner scanner(source);
  EXPECT_EQ(scanner.name("a name", "-"), "IL-6");
  EXPECT_TRUE(scanner.accept("->"));
  EXPECT_EQ(scanner.name("a name"), "a \"b\"");
  EXPECT_TRUE(scanner.at_end());
}

TEST(Suggestions, RankLookAlikesFirst) {
  const std::vector<std::string> names{"Mekk2", "Mekk1", "Mekk3", "Mekk4", "Ras"};
  EXPECT_THAT(nearest_names("Mekkl", names), ElementsAre("Mekk1", "Mekk2", "Mekk3"));
  EXPECT_EQ(did_you_mean("rsa", names), "");
  EXPECT_EQ(did_you_mean("Rsa", names), "did you mean 'Ras'?");
}

TEST(Csv, KeepsUsersTextAsText) {
  const std::vector<std::string> names{"=1+1", "a,b", "say \"x\"", "'=x", "-y", "plain"};
  std::ostringstream out;
  write_csv_row(out, texts_of(names, csv_text));
  EXPECT_EQ(out.str(), "'=1+1,\"a,b\",\"say \"\"x\"\"\",''=x,'-y,plain\n");
  EXPECT_EQ(texts_of(read_csv(Source("file", out.str()))[0], [](const CsvCell& cell) { return cell.text; }),
            names);
}

TEST(Csv, FindsTheSeparator) {
  for (const char* text : {"a;b\n1;0\n", "a\tb\n1\t0", "sep=|\na|b\n1|0\n", "\n\"a\", b \n\n1,0\n"}) {
    const auto rows = read_csv(Source("file", text));
    ASSERT_EQ(rows.size(), 2) << text;
    EXPECT_EQ(rows[0].at(1).text + rows[1].at(0).text, "b1") << text;
  }
}

TEST(OutputFile, KeepsTheOldFileWhenWritingFails) {
  const Sandbox sandbox;
  sandbox.write("result", "old");
  const auto fail_halfway = [](std::ostream& out) {
    out << "half" << std::flush;
    throw Interrupted();
  };
  EXPECT_THROW(write_file(sandbox.path("result"), fail_halfway), Interrupted);
  EXPECT_EQ(sandbox.read("result"), "old");
  EXPECT_EQ(sandbox.shell("ls -A | grep result").out, "result\n");
  EXPECT_THAT(error_of([] { write_file("/dev/full", [](std::ostream& out) { out << "x"; }); }),
              HasSubstr("No space left"));
}

}  // namespace
}  // namespace microtome::testing
