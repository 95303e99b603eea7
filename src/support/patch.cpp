#include "support/patch.hpp"

#include <algorithm>

namespace microtome {
namespace {

std::vector<Splice> in_text_order(std::vector<Splice> splices) {
  std::ranges::stable_sort(splices, {}, [](const Splice& splice) { return splice.span.offset; });
  return splices;
}

}  // namespace

std::string Patch::text() const {
  std::string_view rest = source.verbatim();
  const auto take = [&](std::size_t length) {
    const std::string_view taken = rest.substr(0, written_length(rest, length));
    rest.remove_prefix(taken.size());
    return taken;
  };
  std::string text;
  std::size_t at = 0;
  for (const Splice& splice : in_text_order(splices)) {
    text += take(splice.span.offset - at);
    take(splice.span.length);
    text += splice.text;
    at = splice.span.offset + splice.span.length;
  }
  text += rest;
  const std::string_view line_end = source.verbatim().find("\r\n") != std::string_view::npos ? "\r\n" : "\n";
  if (!new_lines.empty() && !text.empty() && !text.ends_with('\n') && !text.ends_with('\r')) text += line_end;
  for (const std::string& line : new_lines) text.append(line).append(line_end);
  return text;
}

std::vector<ChangedLine> Patch::changed_lines() const {
  const std::vector<Splice> ordered = in_text_order(splices);
  std::vector<ChangedLine> lines;
  for (auto splice = ordered.begin(); splice != ordered.end();) {
    const std::size_t number = source.line_of(splice->span.offset);
    const std::string_view before = source.line(number);
    const std::size_t start = source.span_of(before).offset;
    std::string after;
    std::size_t at = 0;
    for (; splice != ordered.end() && source.line_of(splice->span.offset) == number; ++splice) {
      after.append(before.substr(at, splice->span.offset - start - at)).append(splice->text);
      at = splice->span.offset - start + splice->span.length;
    }
    lines.push_back({number, std::string(before)});
    if (at <= before.size()) lines.back().after = after.append(before.substr(at));
  }
  std::size_t last = source.line_count() - (source.text().ends_with('\n') ? 1 : 0);
  for (const std::string& line : new_lines) lines.push_back({++last, std::nullopt, line});
  return lines;
}

}  // namespace microtome
