#include "helpers/program.hpp"

#include <fmt/core.h>
#include <sys/wait.h>

#include <cstdlib>
#include <fstream>
#include <sstream>

namespace microtome::testing {

namespace fs = std::filesystem;

fs::path project_root() {
  return MICROTOME_ROOT;
}

std::string read_whole(const fs::path& path) {
  const std::ifstream in(path, std::ios::binary);
  if (!in) throw std::runtime_error("cannot read " + path.string());
  std::ostringstream content;
  content << in.rdbuf();
  return content.str();
}

std::string shell_word(const std::string& text) {
  std::string word = "'";
  for (const char c : text) c == '\'' ? word += "'\\''" : word += c;
  return word + "'";
}

Sandbox::Sandbox() {
  std::string name = fs::temp_directory_path() / "microtome-test-XXXXXX";
  if (mkdtemp(name.data()) == nullptr) throw std::runtime_error("cannot make " + name);
  folder_ = name;
  fs::create_directory(folder_ / "build");
  fs::create_symlink(MICROTOME_PROGRAM, folder_ / "build/microtome");
  fs::copy(project_root() / "examples", folder_ / "examples", fs::copy_options::recursive);
  fs::create_directory_symlink(project_root() / "workflow", folder_ / "workflow");
}

Sandbox::~Sandbox() {
  std::error_code ignored;
  fs::remove_all(folder_, ignored);
}

std::string Sandbox::write(const std::string& name, const std::string& content) const {
  std::ofstream(path(name), std::ios::binary) << content;
  return name;
}

std::string Sandbox::read(const std::string& name) const {
  return read_whole(path(name));
}

Outcome Sandbox::run(const std::vector<std::string>& arguments, const std::string& input) const {
  std::string command = "exec microtome";
  for (const std::string& argument : arguments) command += " " + shell_word(argument);
  return shell(command, input);
}

Outcome Sandbox::shell(const std::string& command, const std::string& input) const {
  write("build/in", input);
  // The sanitizers' usual exit code, 1, would pass for a violated property.
  const int status = std::system(
      fmt::format("cd {} && ASAN_OPTIONS=exitcode=99 UBSAN_OPTIONS=exitcode=99 PATH=\"$PWD/build:$PATH\" "
                  "timeout 800 bash -c {} <build/in >build/out 2>build/err",
                  shell_word(folder_), shell_word(command))
          .c_str());
  return {WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status), read("build/out"), read("build/err")};
}

}  // namespace microtome::testing
