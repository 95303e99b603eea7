#include "support/encoding.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <optional>

#include "support/error.hpp"
#include "support/text.hpp"

namespace microtome {
namespace {

void append_utf8(std::string& text, char32_t code) {
  if (code < 0x80) {
    text += static_cast<char>(code);
    return;
  }
  const int tail = code < 0x800 ? 1 : code < 0x10000 ? 2 : 3;
  text += static_cast<char>((0xFF80 >> tail) | (code >> (6 * tail)));
  for (int i = tail - 1; i >= 0; --i) text += static_cast<char>(0x80 | ((code >> (6 * i)) & 0x3F));
}

std::optional<std::u32string> from_utf8(std::string_view bytes) {
  constexpr std::array<char32_t, 4> smallest{0, 0x80, 0x800, 0x10000};
  std::u32string codes;
  for (std::size_t i = 0; i < bytes.size();) {
    const auto lead = static_cast<unsigned char>(bytes[i++]);
    if (lead >= 0xF8 || (lead & 0xC0) == 0x80) return std::nullopt;
    const int tail = lead < 0x80 ? 0 : lead < 0xE0 ? 1 : lead < 0xF0 ? 2 : 3;
    char32_t code = tail == 0 ? lead : lead & (0x3F >> tail);
    for (int k = 0; k < tail; ++k, ++i) {
      if (i >= bytes.size() || !is_continuation_byte(bytes[i])) return std::nullopt;
      code = (code << 6) | (bytes[i] & 0x3F);
    }
    if (code < smallest[tail] || code > 0x10FFFF || (code >= 0xD800 && code < 0xE000)) return std::nullopt;
    codes += code;
  }
  return codes;
}

std::u32string from_utf16(std::string_view bytes, bool big_endian, const std::string& file) {
  const auto broken = [&] {
    return InputError(Diagnostic{
        .message = "the UTF-16 text is cut off or damaged", .hint = "save the file again as UTF-8", .file = file});
  };
  if (bytes.size() % 2 != 0) throw broken();
  const auto unit = [&](std::size_t i) -> char32_t {
    const auto first = static_cast<unsigned char>(bytes[i]);
    const auto second = static_cast<unsigned char>(bytes[i + 1]);
    return big_endian ? first << 8 | second : second << 8 | first;
  };
  std::u32string codes;
  for (std::size_t i = 0; i < bytes.size(); i += 2) {
    char32_t code = unit(i);
    if (code >= 0xD800 && code < 0xE000) {
      i += 2;
      if (code >= 0xDC00 || i >= bytes.size() || (unit(i) & 0xFC00) != 0xDC00) throw broken();
      code = 0x10000 + ((code - 0xD800) << 10) + (unit(i) - 0xDC00);
    }
    codes += code;
  }
  return codes;
}

std::u32string from_windows_1252(std::string_view bytes) {
  constexpr std::u32string_view row_80 = U"€?‚ƒ„…†‡ˆ‰Š‹Œ?Ž??‘’“”•–—˜™š›œ?žŸ";
  std::u32string codes;
  for (const char byte : bytes) {
    const auto code = static_cast<unsigned char>(byte);
    codes += code >= 0x80 && code < 0xA0 ? row_80[code - 0x80] : code;
  }
  return codes;
}

/// Whether most bytes at even or odd places are zero, as in UTF-16 that holds mostly ASCII.
bool has_zero_column(std::string_view bytes, std::size_t parity) {
  const std::size_t sample = std::min<std::size_t>(bytes.size(), 512);
  std::size_t zeros = 0;
  for (std::size_t i = parity; i < sample; i += 2) zeros += bytes[i] == 0 ? 1 : 0;
  return sample >= 2 && zeros * 4 > sample;
}

std::u32string to_code_points(std::string_view bytes, const std::string& file) {
  if (bytes.starts_with("\xFF\xFE") || has_zero_column(bytes, 1)) return from_utf16(bytes, false, file);
  if (bytes.starts_with("\xFE\xFF") || has_zero_column(bytes, 0)) return from_utf16(bytes, true, file);
  if (auto codes = from_utf8(bytes)) return std::move(*codes);
  if (bytes.starts_with("\xEF\xBB\xBF")) bytes.remove_prefix(3);
  return from_windows_1252(bytes);
}

void refuse_known_binary(std::string_view bytes, const std::string& file) {
  const char* hint = nullptr;
  const std::string name = lower_case(file);
  if (bytes.starts_with("PK\x03\x04") && (name.ends_with(".omex") || name.ends_with(".sedx"))) {
    hint = "it is a COMBINE archive; unzip it, and give the SBML file inside";
  } else if (bytes.starts_with("PK\x03\x04") && name.ends_with(".zginml")) {
    hint = "it is a GINsim archive; export the model from GINsim as SBML-qual";
  } else if (bytes.starts_with("PK\x03\x04") || bytes.starts_with("\xD0\xCF\x11\xE0")) {
    hint = "it is a spreadsheet, a word-processor file or a zip archive; save it as CSV or plain text";
  } else if (bytes.starts_with("\x1F\x8B")) {
    hint = "it is compressed with gzip; unpack it first";
  } else if (bytes.starts_with("%PDF-") || bytes.starts_with("{\\rtf")) {
    hint = "it is a PDF or RTF document; save it as plain text";
  }
  if (hint != nullptr)
    throw InputError(Diagnostic{.message = "this is not a text file", .hint = hint, .file = file});
}

bool is_wide_space(char32_t code) {
  return code == 0xA0 || (code >= 0x2000 && code <= 0x200A) || code == 0x202F || code == 0x205F ||
         code == 0x3000 || code == '\f' || code == '\v';
}

}  // namespace

DecodedText decode_text(std::string bytes, const std::string& file) {
  refuse_known_binary(bytes, file);
  const auto is_plain = [](char byte) { return (byte >= ' ' && byte <= '~') || byte == '\n' || byte == '\t'; };
  if (std::ranges::all_of(bytes, is_plain)) return {.text = std::move(bytes)};

  const std::u32string codes = to_code_points(bytes, file);
  // XML allows the control characters from 0x7F on, and the notes of published SBML files hold some.
  const bool is_xml = std::u32string_view(codes).substr(codes.starts_with(U'\uFEFF') ? 1 : 0).starts_with(U'<');
  std::string verbatim;
  std::string text;
  text.reserve(codes.size());
  for (std::size_t i = 0; i < codes.size(); ++i) {
    char32_t code = codes[i];
    const bool last = i + 1 == codes.size();
    if ((code != 0xFEFF || i > 0) && (code != 0x1A || !last)) append_utf8(verbatim, code);
    if (is_xml && code >= 0x7F && code < 0xA0) code = 0xFFFD;
    if (code == 0xFEFF || code == 0x200B || code == 0x2060 || (code == 0x1A && last)) continue;
    if (code == '\r' && !last && codes[i + 1] == '\n') continue;
    if (code == '\r' || code == 0x85 || code == 0x2028 || code == 0x2029) code = '\n';
    if (is_wide_space(code)) code = ' ';
    if (code == U'“' || code == U'”') code = '"';
    if (code == U'‘' || code == U'’') code = '\'';
    if ((code < ' ' && code != '\n' && code != '\t') || (code >= 0x7F && code < 0xA0)) {
      throw InputError(Diagnostic{
          .message =
              fmt::format("this is not a text file: it holds the control character {:#04x}", unsigned{code}),
          .hint = "save the model as plain text",
          .file = file,
          .line = static_cast<std::size_t>(std::ranges::count(text, '\n')) + 1,
          .column = character_count(std::string_view(text).substr(text.rfind('\n') + 1)) + 1});
    }
    append_utf8(text, code);
  }
  return {std::move(text), std::move(verbatim)};
}

std::size_t character_count(std::string_view text) {
  return text.size() - std::ranges::count_if(text, is_continuation_byte);
}

}  // namespace microtome
