#pragma once

#include <fstream>
#include <functional>
#include <string>

namespace microtome {

/// Throws InputError if `path` could not be written, so that no work is done in vain. A file that is marked
/// read-only is refused, even where the user has the right to replace it.
void require_writable(const std::string& path);

/// A file that is written whole or not at all: until `commit` succeeds, an older file stays as it was.
/// A device or pipe, such as /dev/stdout, is written directly.
class OutputFile {
 public:
  explicit OutputFile(std::string path);

  std::ostream& stream() { return stream_; }
  /// Puts what was written in the file's place, or with a `suffix` beside it under that longer name.
  void commit(const std::string& suffix = {});

 private:
  std::string path_;
  bool is_direct_ = false;
  std::fstream stream_;
};

void write_file(const std::string& path, const std::function<void(std::ostream&)>& write);

}  // namespace microtome
