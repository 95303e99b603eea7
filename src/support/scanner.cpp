#include "support/scanner.hpp"

#include <fmt/core.h>

#include <charconv>
#include <cmath>
#include <utility>

#include "support/text.hpp"

namespace microtome {
namespace {

std::size_t word_length(std::string_view text, std::string_view joiners) {
  std::size_t end = 0;
  while (end < text.size()) {
    const bool joins = end > 0 && end + 1 < text.size() && joiners.find(text[end]) != std::string_view::npos &&
                       is_word_character(text[end + 1]);
    if (!is_word_character(text[end]) && !joins) break;
    ++end;
  }
  return end;
}

}  // namespace

Scanner::Scanner(const Source& source, Syntax syntax) : Scanner(source, {0, source.text().size()}, syntax) {}

Scanner::Scanner(const Source& source, Span part, Syntax syntax)
    : source_(&source), text_(source.text().substr(0, part.offset + part.length)), syntax_(syntax) {
  rewind(part.offset);
}

std::size_t Scanner::offset() {
  const auto opens = [&](std::string_view opener) {
    return !opener.empty() && text_[at_] == opener[0] && text_.substr(at_).starts_with(opener);
  };
  while (at_ < text_.size()) {
    const char c = text_[at_];
    if (c == ' ' || c == '\t' || (c == '\n' && syntax_.skips_newlines)) {
      ++at_;
    } else if (opens(syntax_.block_comment_open)) {
      const std::size_t close = text_.find(syntax_.block_comment_close, at_ + syntax_.block_comment_open.size());
      if (close == std::string_view::npos) {
        source_->fail({at_, syntax_.block_comment_open.size()}, "this comment is never closed",
                      fmt::format("end it with '{}'", syntax_.block_comment_close));
      }
      at_ = close + syntax_.block_comment_close.size();
    } else if (opens(syntax_.line_comment) && !opens(syntax_.not_a_comment)) {
      at_ = std::min(text_.find('\n', at_), text_.size());
    } else {
      break;
    }
  }
  return at_;
}

bool Scanner::skip_newlines(bool skips) {
  at_ = token_end_;
  return std::exchange(syntax_.skips_newlines, skips);
}

bool Scanner::next_statement() {
  while (peek() == '\n') take(1);
  return !at_end();
}

void Scanner::expect_line_end(std::string hint) {
  if (!at_line_end()) fail_expected("the end of the line", std::move(hint));
}

void Scanner::expect_end(std::string hint) {
  if (next_statement()) fail(fmt::format("unexpected '{}'", abbreviate(next_token())), std::move(hint));
}

std::string_view Scanner::take(std::size_t length) {
  const std::string_view token = rest().substr(0, length);
  if (!token.empty()) rewind(at_ + token.size());
  return token;
}

bool Scanner::accept(std::string_view symbol) {
  if (!looking_at(symbol)) return false;
  take(symbol.size());
  return true;
}

void Scanner::expect(std::string_view symbol, std::string hint) {
  if (!accept(symbol)) fail_expected(fmt::format("'{}'", symbol), std::move(hint));
}

std::string_view Scanner::peek_word(std::string_view joiners) {
  const std::string_view text = rest();
  return text.substr(0, word_length(text, joiners));
}

bool Scanner::accept_word(std::string_view keyword, std::string_view joiners) {
  return peek_word(joiners) == keyword && accept(keyword);
}

void Scanner::expect_word(std::string_view keyword, std::string hint) {
  if (!accept_word(keyword)) fail_expected(fmt::format("'{}'", keyword), std::move(hint));
}

std::optional<std::string> Scanner::quoted(char quote) {
  if (peek() != quote) return std::nullopt;
  std::string content;
  for (std::size_t i = at_ + 1; i < text_.size() && text_[i] != '\n'; ++i) {
    if (text_[i] == quote) {
      rewind(i + 1);
      return content;
    }
    if (text_[i] == '\\' && i + 1 < text_.size() && (text_[i + 1] == quote || text_[i + 1] == '\\')) ++i;
    content += source_->as_written({i, 1});
  }
  fail("this quote is never closed", fmt::format("end the name with {} on the same line", quote));
}

std::string Scanner::name(std::string_view what, std::string_view joiners) {
  const std::size_t start = offset();
  if (auto content = quoted()) {
    if (content->empty()) source_->fail(span_from(start), "a name cannot be empty");
    return std::move(*content);
  }
  if (peek_word(joiners).empty()) fail_expected(what);
  return std::string(word(joiners));
}

std::uint64_t Scanner::integer(std::string_view what, std::uint64_t most) {
  if (!at_digit()) fail_expected(what);
  const std::string_view text = rest();
  std::uint64_t value = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), value);
  if (error != std::errc() || value > most) fail("this number is too large", fmt::format("the most is {}", most));
  take(end - text.begin());
  return value;
}

double Scanner::real(std::string_view what) {
  if (!at_digit() && peek() != '.') fail_expected(what);
  const std::string_view text = rest();
  double value = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), value);
  if (error == std::errc::invalid_argument) fail_expected(what);
  if (error != std::errc() || !std::isfinite(value)) fail("this number is out of range");
  take(end - text.begin());
  return value;
}

std::string_view Scanner::next_token() {
  const std::string_view token = peek_word();
  return token.empty() ? rest().substr(0, 1) : token;
}

void Scanner::fail(std::string message, std::string hint) {
  const std::size_t length = next_token().size();
  source_->fail({at_, length}, std::move(message), std::move(hint));
}

void Scanner::fail_expected(std::string_view what, std::string hint) {
  const std::string found = at_end()        ? "the end of the text"
                            : at_line_end() ? "the end of the line"
                                            : fmt::format("'{}'", abbreviate(next_token()));
  fail(fmt::format("expected {}, found {}", what, found), std::move(hint));
}

Scanner::Nesting::Nesting(Scanner& scanner) : scanner_(scanner) {
  if (scanner.depth_ >= deepest_nesting) {
    scanner.fail(fmt::format("this is nested deeper than the limit of {}", deepest_nesting),
                 "split it into named parts");
  }
  ++scanner.depth_;
}

std::string in_quotes(std::string_view name) {
  std::string text = "\"";
  for (std::size_t i = 0; i < name.size(); ++i) {
    const std::string_view rest = name.substr(i);
    if (name[i] == '"' || name[i] == '\\' || rest.starts_with("“") || rest.starts_with("”")) text += '\\';
    text += name[i];
  }
  return text + '"';
}

std::string quote_if_needed(std::string_view name, std::string_view joiners) {
  const bool is_one_word =
      !name.empty() && word_length(name, joiners) == name.size() && plain_spelling(name) == name;
  return is_one_word ? std::string(name) : in_quotes(name);
}

}  // namespace microtome
