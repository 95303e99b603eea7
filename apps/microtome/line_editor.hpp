#pragma once

#include <optional>
#include <string>
#include <vector>

namespace microtome::cli {

/// Whether a person is at a terminal on both ends.
bool is_interactive();

/// Reads standard input line by line. On a terminal there is a prompt, with editing, history and completion.
/// libedit is global, so there may be only one of these at a time.
class LineEditor {
 public:
  explicit LineEditor(std::vector<std::string> words);

  /// Nothing at the end of the input.
  std::optional<std::string> read(const std::string& prompt) const;

 private:
  bool interactive_;
};

}  // namespace microtome::cli
