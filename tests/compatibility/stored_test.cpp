// What users stored with a release, and the JSON that their scripts read, must keep working.
// Each folder here holds the files of one format version, and is never edited after its release.

#include <fmt/core.h>
#include <gmock/gmock.h>

#include "helpers/program.hpp"
#include "support/text.hpp"

namespace microtome::testing {
namespace {

/// Keys may be added, and sentences reworded.
void expect_kept(const nlohmann::json& stored, const nlohmann::json& current, const std::string& path) {
  if (stored.is_object()) {
    for (const auto& [key, value] : stored.items()) {
      ASSERT_TRUE(current.contains(key)) << path << "/" << key;
      expect_kept(value, current[key], fmt::format("{}/{}", path, key));
    }
  } else if (stored.is_array()) {
    ASSERT_EQ(stored.size(), current.size()) << path;
    for (std::size_t i = 0; i < stored.size(); ++i)
      expect_kept(stored[i], current[i], fmt::format("{}/{}", path, i));
  } else if (stored.is_string() && stored.get<std::string>().find(' ') != std::string::npos) {
    EXPECT_TRUE(current.is_string()) << path;
  } else {
    EXPECT_EQ(stored, current) << path;
  }
}

TEST(Compatibility, StoredFilesOpenAndGiveTheStoredJson) {
  const Sandbox sandbox;
  std::filesystem::copy(project_root() / "tests/compatibility/format-1", sandbox.path("."));
  const std::string answers = sandbox.read("answers.txt");
  const auto lines = split(trim(answers), '\n');
  ASSERT_GT(lines.size(), 30U);
  for (std::size_t i = 0; i + 1 < lines.size(); i += 2) {
    const Outcome outcome = sandbox.shell(std::string(lines[i]));
    ASSERT_LE(outcome.exit, 1) << lines[i] << "\n" << outcome.err;
    expect_kept(nlohmann::json::parse(lines[i + 1]), outcome.json(), std::string(lines[i]));
  }
}

}  // namespace
}  // namespace microtome::testing
