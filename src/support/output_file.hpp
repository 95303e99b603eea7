#pragma once

#include <functional>
#include <iosfwd>
#include <string>

namespace microtome {

/// Throws InputError if write_file could not write `path`, so that no work is done in vain. A file that is marked
/// read-only is refused, even where the user has the right to replace it.
void require_writable(const std::string& path);

/// Writes a file whole or not at all: if `write` throws or the disk fills, an older file stays as it was.
/// A device or pipe, such as /dev/stdout, is written directly.
void write_file(const std::string& path, const std::function<void(std::ostream&)>& write);

}  // namespace microtome
