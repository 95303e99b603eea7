#include <gmock/gmock.h>

#include <map>
#include <set>

#include "helpers/program.hpp"
#include "support/text.hpp"

namespace microtome::testing {
namespace {

/// Calls `visit(module, file, line)` for every line of C++ under src/.
template <class Visit>
void for_each_source_line(Visit visit) {
  const auto root = project_root() / "src";
  for (const auto& entry : std::filesystem::recursive_directory_iterator(root)) {
    if (entry.path().extension() != ".cpp" && entry.path().extension() != ".hpp") continue;
    const auto file = entry.path().lexically_relative(root);
    const std::string text = read_whole(entry.path());
    for (const auto line : split(text, '\n')) visit(file.begin()->string(), file.string(), line);
  }
}

TEST(Layers, ImportsPointOneWay) {
  const std::map<std::string, std::set<std::string>> may_import{
      {"support", {}},
      {"logic", {"support"}},
      {"engine", {"support", "logic"}},
      {"rs", {"support", "logic", "engine"}},
      {"crn", {"support", "logic", "engine"}},
      {"csp", {"support", "logic", "engine"}},
      {"slice", {"support", "logic", "engine", "rs", "crn", "csp"}},
      {"analysis", {"support", "logic", "engine", "rs", "crn", "csp", "slice"}},
      {"formats", {"support", "logic", "rs", "crn", "csp"}},
      {"report", {"support", "logic", "engine", "rs", "crn", "csp", "slice", "analysis"}},
      {"api", {"support", "logic", "rs", "slice", "analysis", "formats", "report"}},
      {"cli", {"support", "logic", "engine", "rs", "crn", "csp", "slice", "analysis", "formats", "report"}},
  };
  int imports = 0;
  for_each_source_line([&](const std::string& module, const std::string& file, std::string_view line) {
    constexpr std::string_view include = "#include \"";
    if (!line.starts_with(include) || line.find('/') == std::string_view::npos) return;
    const std::string imported(line.substr(include.size(), line.find('/') - include.size()));
    ++imports;
    EXPECT_TRUE(imported == module || may_import.at(module).contains(imported)) << file << ": " << line;
  });
  EXPECT_GT(imports, 50);
}

TEST(Layers, TheLibraryNeitherPrintsNorExits) {
  for_each_source_line([&](const std::string& module, const std::string& file, std::string_view line) {
    if (module == "cli") return;
    for (const char* call : {"std::cout", "std::cerr", "fmt::print(", "std::exit(", "std::abort(", "printf("}) {
      EXPECT_EQ(line.find(call), std::string_view::npos) << file << ": " << line;
    }
  });
}

}  // namespace
}  // namespace microtome::testing
