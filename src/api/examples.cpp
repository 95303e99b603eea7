#include "api/examples.hpp"

namespace microtome::api {

std::filesystem::path examples_folder() {
  std::error_code unknown;
  const std::filesystem::path prefix =
      std::filesystem::read_symlink("/proc/self/exe", unknown).parent_path().parent_path();
  const std::filesystem::path installed = prefix / "share/microtome/examples";
  return std::filesystem::is_directory(installed, unknown) ? installed : prefix / "examples";
}

std::string own_or_bundled(const std::string& path) {
  constexpr std::string_view folder = "examples/";
  std::error_code unknown;
  if (!path.starts_with(folder) || std::filesystem::exists(path, unknown)) return path;
  const std::filesystem::path bundled = examples_folder() / path.substr(folder.size());
  return std::filesystem::exists(bundled, unknown) ? bundled.string() : path;
}

}  // namespace microtome::api
