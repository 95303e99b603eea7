#pragma once

#include <algorithm>
#include <string>
#include <vector>

#include "support/source.hpp"

namespace microtome {

/// The lines that a format is guessed from: the first and last few hundred that hold more than a comment. Comments
/// in any of the notations are taken out, and quoted names are emptied, so that neither can sway the guess.
class Sample {
 public:
  explicit Sample(const Source& source);

  bool empty() const { return lines_.empty(); }
  std::string_view first() const { return lines_[0]; }
  template <class Test>
  bool any(Test test) const {
    return std::ranges::any_of(lines_, [&](const std::string& line) { return test(std::string_view(line)); });
  }
  template <class Test>
  bool all(Test test) const {
    return !any([&](std::string_view line) { return !test(line); });
  }
  /// Whether some line holds `part`.
  bool has(std::string_view part) const;
  /// Whether some line starts with `start`.
  bool has_line(std::string_view start) const;

 private:
  std::vector<std::string> lines_;
};

inline bool contains(std::string_view text, std::string_view part) {
  return text.find(part) != std::string_view::npos;
}

inline bool contains_any(std::string_view text, std::string_view characters) {
  return text.find_first_of(characters) != std::string_view::npos;
}

/// Whether `line` is `keyword`, then a blank, then a name.
bool declares(std::string_view line, std::string_view keyword);

}  // namespace microtome
