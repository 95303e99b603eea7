#include "support/output_file.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <unistd.h>

#include <cerrno>
#include <filesystem>
#include <fstream>

#include "support/error.hpp"

namespace microtome {
namespace {

namespace fs = std::filesystem;

constexpr int most_links = 40;

[[noreturn]] void fail_to_write(const std::string& path) {
  const std::error_code error(errno, std::generic_category());
  throw InputError(fmt::format("cannot write '{}': {}", path, error.message()));
}

void write_through(const fs::path& file, const std::string& shown_path,
                   const std::function<void(std::ostream&)>& write) {
  std::ofstream out(file, std::ios::binary | std::ios::app);
  if (out) write(out);
  if (out) out.close();
  if (!out) fail_to_write(shown_path);
}

/// A file that has no name until it is whole, so that not even a killed program leaves it behind. On a file
/// system without such files it has a hidden name from the start.
class Draft {
 public:
  explicit Draft(const fs::path& folder)
      : name_(folder / fmt::format(".microtome-{}.part", getpid())),
        descriptor_(open((folder / ".").c_str(), O_TMPFILE | O_WRONLY | O_CLOEXEC, 0666)),
        path_(fmt::format("/proc/self/fd/{}", descriptor_)) {
    if (descriptor_ >= 0 && access(path_.c_str(), W_OK) == 0) return;
    if (descriptor_ >= 0) close(descriptor_);
    path_ = name_;
    descriptor_ = open(name_.c_str(), O_CREAT | O_TRUNC | O_WRONLY | O_CLOEXEC, 0666);
  }
  ~Draft() {
    if (descriptor_ < 0) return;
    close(descriptor_);
    unlink(name_.c_str());
  }
  Draft(const Draft&) = delete;
  Draft& operator=(const Draft&) = delete;

  /// False, with errno set, if the folder takes no new file.
  bool is_open() const { return descriptor_ >= 0; }
  const fs::path& path() const { return path_; }

  /// False, with errno set, if it fails. Some file systems report a full disk only when they are synchronised.
  bool replace(const fs::path& target) const {
    if (fdatasync(descriptor_) != 0 && errno != EINVAL) return false;
    if (path_ != name_) {
      unlink(name_.c_str());
      if (linkat(AT_FDCWD, path_.c_str(), AT_FDCWD, name_.c_str(), AT_SYMLINK_FOLLOW) != 0) return false;
    }
    return std::rename(name_.c_str(), target.c_str()) == 0;
  }

 private:
  fs::path name_;
  int descriptor_;
  fs::path path_;
};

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
  if (!Draft(target.parent_path()).is_open()) fail_to_write(path);
}

void write_file(const std::string& path, const std::function<void(std::ostream&)>& write) {
  require_writable(path);
  std::error_code error;
  const fs::file_status old = fs::status(path, error);
  if (is_written_directly(path, old)) {
    write_through(path, path, write);
    return;
  }
  const fs::path target = behind_links(path);
  const Draft draft(target.parent_path());
  write_through(draft.path(), path, write);
  if (fs::exists(old)) fs::permissions(draft.path(), old.permissions(), error);
  if (!draft.replace(target)) fail_to_write(path);
}

}  // namespace microtome
