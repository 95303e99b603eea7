#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace microtome {

/// One file of a zip archive. Nothing if the bytes are no archive, or it has no such file. Throws InputError,
/// about `archive_name`, if the file is damaged or has more than `most_bytes`.
std::optional<std::string> zip_member(std::string_view archive, const char* member, std::size_t most_bytes,
                                      const std::string& archive_name);

}  // namespace microtome
