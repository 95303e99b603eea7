#include "support/output_file.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <cerrno>
#include <filesystem>
#include <random>

#include "support/error.hpp"

namespace microtome {
namespace {

namespace fs = std::filesystem;

constexpr int most_links = 40;

[[noreturn]] void fail_to_write(const std::string& path) {
  const std::error_code error(errno, std::generic_category());
  throw InputError(fmt::format("cannot write '{}': {}", path, error.message()));
}

/// Whether `path` is a device, a pipe or a stream, which may lead to a file that others write to as well.
bool is_written_directly(const std::string& path, const fs::file_status& status) {
  return path.starts_with("/dev/std") || path.starts_with("/dev/fd/") ||
         (fs::exists(status) && !fs::is_regular_file(status));
}

/// The draft lies beside the file that a link leads to, so that the rename keeps the link.
fs::path behind_links(fs::path target) {
  std::error_code error;
  for (int links = 0; links < most_links && fs::is_symlink(target, error); ++links)
    target = target.parent_path() / fs::read_symlink(target, error);
  return target;
}

/// A hidden name for a file, which is removed unless it has been renamed.
class Draft {
 public:
  explicit Draft(const fs::path& folder) {
    path_ = folder / fmt::format(".microtome-{}-{}.part", getpid(), std::random_device()());
  }
  ~Draft() { unlink(path_.c_str()); }
  Draft(const Draft&) = delete;
  Draft& operator=(const Draft&) = delete;
  const fs::path& path() const { return path_; }

 private:
  fs::path path_;
};

}  // namespace

void require_writable(const std::string& path) {
  std::error_code error;
  const fs::file_status old = fs::status(path, error);
  const auto refuse = [&](std::string_view cause) {
    throw InputError(fmt::format("cannot write '{}': {}", path, cause));
  };
  if (fs::is_directory(old)) refuse("it is a folder");
  if (error && error != std::errc::no_such_file_or_directory) refuse(error.message());
  if (fs::exists(old) && access(path.c_str(), W_OK) != 0) fail_to_write(path);
  if (is_written_directly(path, old)) return;
  constexpr fs::perms any_write = fs::perms::owner_write | fs::perms::group_write | fs::perms::others_write;
  if (fs::exists(old) && (old.permissions() & any_write) == fs::perms::none) refuse("the file is read-only");
  const fs::path target = behind_links(path);
  if (target.filename().empty()) refuse("it names no file");
  if (access((target.parent_path() / ".").c_str(), W_OK | X_OK) != 0) fail_to_write(path);
}

OutputFile::OutputFile(std::string path) : path_(std::move(path)) {
  require_writable(path_);
  std::error_code unknown;
  is_direct_ = is_written_directly(path_, fs::status(path_, unknown));
  if (is_direct_) {
    stream_.open(path_, std::ios::binary | std::ios::out | std::ios::app);
  } else {
    // The file loses its name at once, so that a program that is killed during a long write leaves nothing behind.
    stream_.open(Draft(behind_links(path_).parent_path()).path(),
                 std::ios::binary | std::ios::in | std::ios::out | std::ios::trunc);
  }
  if (!stream_) fail_to_write(path_);
}

void OutputFile::commit(const std::string& suffix) {
  if (!stream_.flush()) fail_to_write(path_);
  if (is_direct_) return;
  const fs::path target = suffix.empty() ? behind_links(path_) : fs::path(path_ + suffix);
  const Draft draft(target.parent_path());
  const std::streamoff size = stream_.tellp();
  std::ofstream copy(draft.path(), std::ios::binary);
  if (size > 0) copy << stream_.seekg(0).rdbuf();
  const bool is_whole = copy.tellp() == size;
  copy.close();
  if (!copy || !is_whole) fail_to_write(path_);
  std::error_code is_new;
  if (const fs::file_status old = fs::status(target, is_new); !is_new)
    fs::permissions(draft.path(), old.permissions(), is_new);
  if (std::rename(draft.path().c_str(), target.c_str()) != 0) fail_to_write(path_);
}

void write_file(const std::string& path, const std::function<void(std::ostream&)>& write) {
  OutputFile file(path);
  write(file.stream());
  file.commit();
}

}  // namespace microtome
