#pragma once

#include <filesystem>
#include <nlohmann/json.hpp>
#include <string>
#include <vector>

namespace microtome::testing {

struct Outcome {
  int exit = 0;
  std::string out;
  std::string err;
  nlohmann::json json() const { return nlohmann::json::parse(out); }
};

/// A temporary folder laid out as a checkout is: it has `examples`, `workflow` and `build/microtome`.
class Sandbox {
 public:
  Sandbox();
  ~Sandbox();
  Sandbox(const Sandbox&) = delete;
  Sandbox& operator=(const Sandbox&) = delete;

  std::filesystem::path path(const std::string& name) const { return folder_ / name; }
  /// Returns `name`, ready to be an argument.
  std::string write(const std::string& name, const std::string& content) const;
  std::string read(const std::string& name) const;
  bool has(const std::string& name) const { return std::filesystem::exists(path(name)); }

  /// Runs the program in this folder.
  Outcome run(const std::vector<std::string>& arguments, const std::string& input = {}) const;
  /// Runs a shell command in this folder, with the program on the PATH.
  Outcome shell(const std::string& command, const std::string& input = {}) const;

 private:
  std::filesystem::path folder_;
};

std::filesystem::path project_root();
std::string read_whole(const std::filesystem::path& path);
std::string shell_word(const std::string& text);

}  // namespace microtome::testing
