#include "support/typography.hpp"

#include <algorithm>
#include <array>

namespace microtome {
namespace {

struct Counterparts {
  std::string_view plain;
  std::vector<std::string_view> written;
};

const std::array<Counterparts, 5>& counterparts() {
  static const std::array<Counterparts, 5> all{{
      {"\n", {"\r\n", "\r", "\u0085", "\u2028", "\u2029"}},
      {" ",
       {"\f", "\v", "\u00A0", "\u2000", "\u2001", "\u2002", "\u2003", "\u2004", "\u2005", "\u2006", "\u2007",
        "\u2008", "\u2009", "\u200A", "\u202F", "\u205F", "\u3000"}},
      {"\"", {"“", "”"}},
      {"'", {"‘", "’"}},
      {"", {"\u200B", "\u2060", "\uFEFF"}},
  }};
  return all;
}

bool is_plain_byte(char byte) {
  return (byte >= ' ' && byte <= '~') || byte == '\n' || byte == '\t';
}

/// The variant that `text` starts with, or else its first byte as it is.
Variant variant_at_start(std::string_view text) {
  for (const auto& [plain, spellings] : counterparts()) {
    for (const std::string_view written : spellings) {
      if (text.starts_with(written)) return {0, written, plain};
    }
  }
  return {0, text.substr(0, 1), text.substr(0, 1)};
}

}  // namespace

bool is_plain_ascii(std::string_view text) {
  return std::ranges::all_of(text, [](char byte) { return is_plain_byte(byte); });
}

std::string plain_spelling(std::string_view text, std::vector<Variant>* variants) {
  std::string plain;
  plain.reserve(text.size());
  for (std::size_t at = 0; at < text.size();) {
    const std::size_t end_of_plain =
        std::find_if(text.begin() + at, text.end(), [](char byte) { return !is_plain_byte(byte); }) - text.begin();
    plain += text.substr(at, end_of_plain - at);
    at = end_of_plain;
    if (at == text.size()) break;
    Variant variant = variant_at_start(text.substr(at));
    variant.offset = plain.size();
    if (variants != nullptr && variant.written != variant.plain && variant.plain != "\n")
      variants->push_back(variant);
    plain += variant.plain;
    at += variant.written.size();
  }
  return plain;
}

std::size_t written_length(std::string_view text, std::size_t length) {
  std::size_t at = 0;
  for (std::size_t plain = 0; plain < length && at < text.size();) {
    const Variant next = is_plain_byte(text[at]) ? Variant{0, text.substr(at, 1), text.substr(at, 1)}
                                                 : variant_at_start(text.substr(at));
    at += next.written.size();
    plain += next.plain.size();
  }
  return at;
}

}  // namespace microtome
