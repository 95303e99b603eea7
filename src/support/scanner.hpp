#pragma once

#include <cstdint>
#include <limits>
#include <optional>
#include <string>
#include <string_view>

#include "support/source.hpp"

namespace microtome {

/// What a language skips between tokens.
struct Syntax {
  std::string_view line_comment = "#";
  /// Text that starts like a line comment and is none, such as "#[".
  std::string_view not_a_comment;
  std::string_view block_comment_open;
  std::string_view block_comment_close;
  /// False for a language whose statements end with their line.
  bool skips_newlines = false;
};

/// Letters of any script, digits and the underscore.
inline bool is_word_character(char c) {
  return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9') || c == '_' ||
         static_cast<unsigned char>(c) >= 0x80;
}

/// The cursor under every parser. Each query first skips blanks and comments.
class Scanner {
 public:
  explicit Scanner(const Source& source, Syntax syntax = {});
  /// Scans only `part` of the source, with faults still located in the whole.
  Scanner(const Source& source, Span part, Syntax syntax);

  const Source& source() const { return *source_; }
  /// Where the next token starts.
  std::size_t offset();
  void rewind(std::size_t offset) { at_ = token_end_ = offset; }
  std::size_t line() { return source_->line_of(offset()); }
  /// From `start` to the end of the last token read.
  Span span_from(std::size_t start) const { return {start, token_end_ > start ? token_end_ - start : 1}; }
  Place place_from(std::size_t start) const { return {*source_, span_from(start)}; }
  /// The unread text, from the next token on.
  std::string_view rest() { return text_.substr(offset()); }
  /// Returns the setting that it replaces.
  bool skip_newlines(bool skips);

  bool at_end() { return offset() == text_.size(); }
  bool at_line_end() { return at_end() || text_[at_] == '\n'; }
  /// Moves to the next token on any line. False at the end of the text.
  bool next_statement();
  void expect_line_end(std::string hint = {});
  void expect_end(std::string hint = {});

  /// The next character, or '\0' at the end.
  char peek() { return at_end() ? '\0' : text_[at_]; }
  std::string_view take(std::size_t length);
  bool looking_at(std::string_view symbol) { return rest().starts_with(symbol); }
  bool accept(std::string_view symbol);
  void expect(std::string_view symbol, std::string hint = {});

  /// The next run of word characters, or nothing. A character in `joiners` belongs to the word when a word
  /// character follows it, so "IL-6" can be one word while "a->b" is not.
  std::string_view peek_word(std::string_view joiners = {});
  std::string_view word(std::string_view joiners = {}) { return take(peek_word(joiners).size()); }
  bool accept_word(std::string_view keyword, std::string_view joiners = {});
  void expect_word(std::string_view keyword, std::string hint = {});
  /// Text between two `quote`s on one line, in which a backslash escapes the quote or itself. Every character
  /// is as the file has it.
  std::optional<std::string> quoted(char quote = '"');
  /// A word or a quoted name. `what` names it in the error, as in "an entity".
  std::string name(std::string_view what, std::string_view joiners = {});

  bool at_digit() { return peek() >= '0' && peek() <= '9'; }
  std::uint64_t integer(std::string_view what, std::uint64_t most = std::numeric_limits<std::int64_t>::max());
  /// A finite number without a sign, such as 2, .5 or 1e-3.
  double real(std::string_view what);

  /// Fails at the next token.
  [[noreturn]] void fail(std::string message, std::string hint = {});
  /// Fails with "expected <what>, found <the next token>".
  [[noreturn]] void fail_expected(std::string_view what, std::string hint = {});

  /// Held by each level of a recursive parser, so that deep input is an error and no stack overflow.
  class [[nodiscard]] Nesting {
   public:
    explicit Nesting(Scanner& scanner);
    ~Nesting() { --scanner_.depth_; }
    Nesting(const Nesting&) = delete;
    Nesting& operator=(const Nesting&) = delete;

   private:
    Scanner& scanner_;
  };
  static constexpr int deepest_nesting = 400;

 private:
  std::string_view next_token();

  const Source* source_;
  std::string_view text_;
  Syntax syntax_;
  std::size_t at_ = 0;
  std::size_t token_end_ = 0;
  int depth_ = 0;
};

/// `name` as Scanner::name reads it back: in quotes unless it is a single word.
std::string quote_if_needed(std::string_view name, std::string_view joiners = {});
std::string in_quotes(std::string_view name);

}  // namespace microtome
