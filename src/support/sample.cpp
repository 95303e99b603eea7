#include "support/sample.hpp"

#include <utility>

#include "support/scanner.hpp"
#include "support/text.hpp"

namespace microtome {
namespace {

constexpr std::size_t lines_at_each_end = 400;

/// Takes the comments out of one line after another.
class CommentStripper {
 public:
  explicit CommentStripper(const Source& source) : source_(source) {}

  std::string code_of(std::string_view line) {
    std::string code;
    for (std::size_t at = 0; at < line.size(); ++at) {
      const std::string_view rest = line.substr(at);
      const bool starts_word = at == 0 || line[at - 1] == ' ' || line[at - 1] == '\t';
      if (!closer_.empty()) {
        if (rest.starts_with(closer_)) at += std::exchange(closer_, {}).size() - 1;
      } else if (is_word_character(line[at])) {
        const std::size_t length = std::ranges::find_if_not(rest, is_word_character) - rest.begin();
        code += rest.substr(0, length);
        at += length - 1;
      } else if (starts_line_comment(rest, starts_word)) {
        break;
      } else if (starts_word && starts_block_comment(rest)) {
        ++at;
      } else if (line[at] == '"') {
        code += "\"\"";
        for (++at; at < line.size() && line[at] != '"'; ++at) at += line[at] == '\\' ? 1 : 0;
      } else {
        code += line[at];
      }
    }
    return std::string(trim(code));
  }

 private:
  static bool starts_line_comment(std::string_view rest, bool starts_word) {
    if (rest.starts_with('#')) return starts_word || rest.size() == 1 || !is_word_character(rest[1]);
    // "---" parts brsim's reactions from its contexts, and "-->" is an arrow.
    const bool is_rule_line =
        rest.starts_with("---") && trim(rest).find_first_not_of('-') == std::string_view::npos;
    const bool is_csp_comment = rest.starts_with("--") && !is_rule_line && !rest.starts_with("-->");
    return starts_word && (is_csp_comment || rest.starts_with("//") || rest.starts_with('%'));
  }

  bool starts_block_comment(std::string_view rest) {
    const std::string_view closer = rest.starts_with("{-") ? "-}" : rest.starts_with("/*") ? "*/" : "";
    if (closer.empty() || is_unclosed_) return false;
    is_unclosed_ = !contains(source_.text().substr(source_.span_of(rest).offset + 2), closer);
    if (!is_unclosed_) closer_ = closer;
    return !is_unclosed_;
  }

  const Source& source_;
  /// What ends the block comment that is open, if one is.
  std::string_view closer_;
  /// Set by an opener that nothing closes, so that the rest of the file is searched only once.
  bool is_unclosed_ = false;
};

}  // namespace

Sample::Sample(const Source& source) {
  CommentStripper stripper(source);
  const bool may_have_block_comments = contains(source.text(), "{-") || contains(source.text(), "/*");
  for (std::size_t number = 1; number <= source.line_count(); ++number) {
    const std::string_view line = source.line(number);
    const bool is_wanted = lines_.size() < lines_at_each_end || number + lines_at_each_end >= source.line_count();
    // A line in the middle matters only if it may open or close a block comment.
    if (!is_wanted && !(may_have_block_comments && contains_any(line, "{}*"))) continue;
    std::string code = stripper.code_of(line);
    if (is_wanted && !code.empty()) lines_.push_back(std::move(code));
  }
}

bool Sample::has(std::string_view part) const {
  return any([&](std::string_view line) { return contains(line, part); });
}

bool Sample::has_line(std::string_view start) const {
  return any([&](std::string_view line) { return line.starts_with(start); });
}

bool declares(std::string_view line, std::string_view keyword) {
  if (!line.starts_with(keyword) || line.size() < keyword.size() + 2) return false;
  const std::string_view rest = trim(line.substr(keyword.size()));
  return rest.size() < line.size() - keyword.size() && (is_word_character(rest[0]) || rest[0] == '"');
}

}  // namespace microtome
