#pragma once

#include <fmt/core.h>

#include <iosfwd>
#include <string>
#include <string_view>
#include <vector>

#include "output/destination.hpp"
#include "support/error.hpp"

namespace microtome {

enum class Tone { Strong, Faint, Good, Bad, Notice, Supplied };

/// A stream of text for people, in colour where that was asked for. Colour never carries meaning alone.
class Terminal {
 public:
  explicit Terminal(Destination destination) : to_(std::move(destination)) {}

  const Budget& budget() const { return to_.budget; }
  /// For text that another program reads, and that has to stay exactly as it is.
  std::ostream& stream() const { return to_.stream; }

  std::string paint(Tone tone, std::string_view text) const;

  template <class... Arguments>
  void line(fmt::format_string<Arguments...> format, Arguments&&... arguments) {
    write_line(fmt::format(format, std::forward<Arguments>(arguments)...));
  }
  void line() { write_line({}); }
  /// Writes `text` after `lead`, broken at blanks, with later lines indented as far as the lead.
  void wrapped(std::string_view lead, std::string_view text);
  /// `text` as wrapped keeps it on one line.
  static std::string unbroken(std::string text);
  /// Undoes `unbroken`, for text that goes elsewhere.
  static std::string breakable(std::string text);
  /// Writes rows with their columns aligned.
  void table(const std::vector<std::vector<std::string>>& rows, std::string_view indent = "  ");
  /// "file:line:column: error: message", the line with a caret, and the hint.
  void diagnostic(std::string_view severity, const Diagnostic& diagnostic);

 private:
  void write_line(std::string_view text);

  Destination to_;
};

}  // namespace microtome
