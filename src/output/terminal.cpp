#include "output/terminal.hpp"

#include <algorithm>
#include <array>
#include <ostream>

#include "support/encoding.hpp"
#include "support/text.hpp"

namespace microtome {
namespace {

constexpr std::size_t page_width = 100;
constexpr char hard_blank = '\x1f';

/// The columns that `text` takes, with its colour codes left out.
std::size_t visible_width(std::string_view text) {
  std::size_t width = character_count(text);
  for (auto at = text.find('\x1b'); at != std::string_view::npos; at = text.find('\x1b', at + 1)) {
    width -= text.find('m', at) - at + 1;
  }
  return width;
}

}  // namespace

std::string Terminal::paint(Tone tone, std::string_view text) const {
  constexpr std::array codes{"1", "2", "32", "1;31", "1;33", "36"};
  if (!to_.colour || text.empty()) return std::string(text);
  return fmt::format("\x1b[{}m{}\x1b[0m", codes[static_cast<std::size_t>(tone)], text);
}

void Terminal::write_line(std::string_view text) {
  if (names_an_option(text)) {
    to_.stream << spelled(text, to_.spelling) << '\n';
  } else {
    to_.stream << text.substr(0, text.find_last_not_of(' ') + 1) << '\n';
  }
}

std::string Terminal::unbroken(std::string text) {
  std::ranges::replace(text, ' ', hard_blank);
  return text;
}

std::string Terminal::breakable(std::string text) {
  std::ranges::replace(text, hard_blank, ' ');
  return text;
}

void Terminal::wrapped(std::string_view lead, std::string_view text) {
  const std::string whole = spelled(text, to_.spelling);
  const std::size_t indent = visible_width(lead);
  std::string current(lead);
  std::size_t width = indent;
  for (const std::string_view word : split_words(whole)) {
    const std::size_t word_width = visible_width(word);
    if (width > indent && width + word_width > page_width) {
      write_line(current);
      current.assign(width = indent, ' ');
    }
    std::ranges::replace_copy(word, std::back_inserter(current), hard_blank, ' ');
    current += ' ';
    width += word_width + 1;
  }
  write_line(current);
}

void Terminal::table(const std::vector<std::vector<std::string>>& rows, std::string_view indent) {
  std::vector<std::size_t> widths;
  for (const auto& row : rows) {
    widths.resize(std::max(widths.size(), row.size()));
    for (std::size_t i = 0; i + 1 < row.size(); ++i) widths[i] = std::max(widths[i], visible_width(row[i]));
  }
  for (const auto& row : rows) {
    std::string text(indent);
    for (std::size_t i = 0; i + 1 < row.size(); ++i) {
      text += row[i] + std::string(widths[i] - visible_width(row[i]) + 2, ' ');
    }
    write_line(row.empty() ? "" : text + row.back());
  }
}

void Terminal::diagnostic(std::string_view severity, const Diagnostic& diagnostic) {
  std::string place = diagnostic.file.empty() ? "microtome" : diagnostic.file;
  if (diagnostic.line != 0) place += fmt::format(":{}", diagnostic.line);
  if (diagnostic.column != 0) place += fmt::format(":{}", diagnostic.column);
  const Tone tone = severity == "error" ? Tone::Bad : Tone::Notice;
  line("{}: {}: {}", paint(Tone::Strong, place), paint(tone, severity), diagnostic.message);
  if (!diagnostic.excerpt.empty()) {
    line("    {}", diagnostic.excerpt);
    line("    {}{}", std::string(diagnostic.caret, ' '),
         paint(tone, "^" + std::string(diagnostic.width - 1, '~')));
  }
  if (!diagnostic.hint.empty()) line("  hint: {}", diagnostic.hint);
}

}  // namespace microtome
