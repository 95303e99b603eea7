#include "support/option_names.hpp"

namespace microtome {

std::string option_name(std::string_view id) {
  return '\x01' + std::string(id) + '\x02';
}

std::string flag_of(std::string_view id) {
  return id == "output" ? "-o" : "--" + std::string(id);
}

std::string spelled(std::string_view text, const Spelling& spelling) {
  std::string result;
  while (true) {
    const std::size_t open = text.find('\x01');
    const std::size_t close = text.find('\x02', open);
    if (close == std::string_view::npos) return result.append(text);
    result.append(text.substr(0, open)).append(spelling(text.substr(open + 1, close - open - 1)));
    text.remove_prefix(close + 1);
  }
}

}  // namespace microtome
