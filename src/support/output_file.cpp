#include "support/output_file.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <cerrno>
#include <filesystem>
#include <fstream>

#include "support/error.hpp"

namespace microtome {
namespace {

namespace fs = std::filesystem;

[[noreturn]] void fail_to_write(const std::string& path, const std::error_code& error) {
  throw InputError(fmt::format("cannot write '{}': {}", path, error.message()));
}

void write_through(const fs::path& file, const std::string& shown_path,
                   const std::function<void(std::ostream&)>& write) {
  std::ofstream out(file, std::ios::binary);
  if (out) write(out);
  if (out) out.close();
  if (!out) fail_to_write(shown_path, {errno, std::generic_category()});
}

}  // namespace

void write_file(const std::string& path, const std::function<void(std::ostream&)>& write) {
  std::error_code error;
  const fs::file_status old = fs::status(path, error);
  if (fs::exists(old) && !fs::is_regular_file(old)) {
    write_through(path, path, write);
    return;
  }
  // The draft lies beside the file that a link leads to, so that the rename keeps the link.
  const fs::path target = fs::exists(old) ? fs::canonical(path, error) : fs::path(path);
  const fs::path draft = target.parent_path() / fmt::format(".microtome-{}.part", getpid());
  try {
    write_through(draft, path, write);
    if (fs::exists(old)) fs::permissions(draft, old.permissions(), error);
    fs::rename(draft, target, error);
    if (error) fail_to_write(path, error);
  } catch (...) {
    fs::remove(draft, error);
    throw;
  }
}

}  // namespace microtome
