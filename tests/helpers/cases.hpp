#pragma once

#include <gtest/gtest.h>

#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <string>
#include <vector>

#include "helpers/program.hpp"

namespace microtome::testing {

/// The folder of outside models with known answers.
inline std::filesystem::path cases_root() {
  const char* const chosen = std::getenv("MICROTOME_CASES");
  return std::filesystem::weakly_canonical(project_root() / (chosen != nullptr ? chosen : "../shared/cases"));
}

inline std::string case_path(const std::string& name) {
  return cases_root() / name;
}

/// The files of a folder of cases whose names end with `ending`, in order.
inline std::vector<std::filesystem::path> case_files(const std::string& folder, const std::string& ending) {
  std::vector<std::filesystem::path> files;
  for (const auto& entry : std::filesystem::directory_iterator(case_path(folder))) {
    if (entry.path().string().ends_with(ending)) files.push_back(entry.path());
  }
  std::ranges::sort(files);
  return files;
}

}  // namespace microtome::testing

#define REQUIRE_CASES()                                                 \
  if (!std::filesystem::is_directory(microtome::testing::cases_root())) \
  GTEST_SKIP() << "set MICROTOME_CASES to the folder of outside models"
