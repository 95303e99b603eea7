#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace microtome {

struct DecodedText {
  /// UTF-8 with "\n" line ends and plain blanks and quotes.
  std::string text;
  /// UTF-8 with every character as it was. Empty if `text` is that already.
  std::string verbatim;
};

/// Turns the bytes of a text file into UTF-8.
///
/// Reads UTF-8, UTF-16 of either byte order (with or without a mark), and otherwise Windows-1252, which
/// holds Latin-1. No-break and other wide spaces become blanks, typographic quotes become plain ones, and
/// zero-width characters go. Throws InputError, naming `file`, when the bytes are not text.
DecodedText decode_text(std::string bytes, const std::string& file);

/// The number of characters in UTF-8 text.
std::size_t character_count(std::string_view text);

inline bool is_continuation_byte(char byte) {
  return (static_cast<unsigned char>(byte) & 0xC0) == 0x80;
}

}  // namespace microtome
