// Changes to a user's file that leave all else as it was saved.
#pragma once

#include "support/source.hpp"

namespace microtome {

/// New text for a stretch of a source, which may be empty.
struct Splice {
  Span span;
  std::string text;
};

struct ChangedLine {
  /// In the old file. A new line at the end has the number after the last.
  std::size_t number = 0;
  /// Nothing for a line that is added, or that is removed.
  std::optional<std::string> before;
  std::optional<std::string> after;
};

struct Patch {
  Source source;
  /// They must not overlap, or take in a line end unless they remove a whole line.
  std::vector<Splice> splices;
  /// Lines to put at the end.
  std::vector<std::string> new_lines;

  /// With the file's own blanks, quotes and line ends.
  std::string text() const;
  std::vector<ChangedLine> changed_lines() const;
};

}  // namespace microtome
