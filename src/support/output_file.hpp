#pragma once

#include <functional>
#include <iosfwd>
#include <string>

namespace microtome {

/// Writes a file whole or not at all: if `write` throws or the disk fills, an older file stays as it was.
/// A device or pipe, such as /dev/stdout, is written directly.
void write_file(const std::string& path, const std::function<void(std::ostream&)>& write);

}  // namespace microtome
