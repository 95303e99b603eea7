#include "support/shell.hpp"

#include <algorithm>

#include "support/scanner.hpp"

namespace microtome {

std::string shell_argument(const std::string& text) {
  const auto is_plain = [](char c) {
    return is_word_character(c) || std::string_view("=,./+-:@%").find(c) != std::string_view::npos;
  };
  if (!text.empty() && std::ranges::all_of(text, is_plain)) return text;
  if (text.find_first_of("\"$`\\!") == std::string::npos) return '"' + text + '"';
  std::string word = "'";
  for (const char c : text) c == '\'' ? word += "'\\''" : word += c;
  return word + "'";
}

}  // namespace microtome
