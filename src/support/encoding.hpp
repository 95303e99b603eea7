#pragma once

#include <string>
#include <string_view>

namespace microtome {

/// Turns the bytes of a text file into UTF-8, and changes no character. Reads UTF-8, UTF-16 of either byte order
/// and Windows-1252. Throws InputError, naming `file`, for an archive, a document or broken UTF-16.
std::string decode_text(std::string bytes, const std::string& file);

/// The number of characters in UTF-8 text.
std::size_t character_count(std::string_view text);

inline bool is_continuation_byte(char byte) {
  return (static_cast<unsigned char>(byte) & 0xC0) == 0x80;
}

}  // namespace microtome
