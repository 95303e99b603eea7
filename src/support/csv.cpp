#include "support/csv.hpp"

#include <algorithm>
#include <ostream>
#include <utility>

#include "support/text.hpp"

namespace microtome {
namespace {

bool needs_apostrophe(std::string_view text) {
  const std::size_t first = text.find_first_not_of('\'');
  return first != std::string_view::npos && std::string_view("=+-@\t").find(text[first]) != std::string_view::npos;
}

/// The separator that the most lines hold outside quotes. A comma loses ties, as it may be a decimal mark.
char guess_separator(const Source& source) {
  char best = ',';
  std::size_t best_lines = 1;
  for (const char separator : {',', ';', '\t'}) {
    std::size_t lines = 0;
    bool quoted = false;
    bool seen = false;
    for (const char c : source.text()) {
      if (c == '"') quoted = !quoted;
      if (c == '\n') seen = false;
      if (c == separator && !quoted && !std::exchange(seen, true)) ++lines;
    }
    if (lines >= best_lines) {
      best = separator;
      best_lines = lines;
    }
  }
  return best;
}

/// Reads the cell at `at`, and leaves `at` on the separator or line end after it.
CsvCell read_cell(const Source& source, std::size_t& at, char separator) {
  const std::string_view text = source.text();
  while (at < text.size() && text[at] == ' ') ++at;
  const std::size_t start = at;
  std::string content;
  if (at < text.size() && text[at] == '"') {
    for (++at; !text.substr(at).starts_with('"') || text.substr(at).starts_with("\"\""); ++at) {
      if (at >= text.size()) source.fail({start}, "this quote is never closed");
      if (text[at] == '"') ++at;
      content += text[at];
    }
    ++at;
  }
  while (at < text.size() && text[at] != separator && text[at] != '\n') content += text[at++];
  if (content.starts_with('\'') && needs_apostrophe(content)) content.erase(0, 1);
  return {std::string(trim(content)), {start, at - start}};
}

}  // namespace

std::vector<CsvRow> read_csv(const Source& source) {
  const std::string_view text = source.text();
  const bool declared = text.starts_with("sep=") && source.line(1).size() == 5;
  const char separator = declared ? text[4] : guess_separator(source);
  std::vector<CsvRow> rows;
  for (std::size_t at = declared ? 6 : 0; at < text.size(); ++at) {
    const std::size_t line_end = std::min(text.find('\n', at), text.size());
    const std::string_view line = text.substr(at, line_end - at);
    if (line.starts_with('#') || line.find_first_not_of(' ') == std::string_view::npos) {
      at = line_end;
      continue;
    }
    CsvRow& row = rows.emplace_back();
    row.push_back(read_cell(source, at, separator));
    while (at < text.size() && text[at] == separator) row.push_back(read_cell(source, ++at, separator));
  }
  return rows;
}

std::string csv_text(std::string_view text) {
  std::string cell = needs_apostrophe(text) ? "'" : "";
  for (const char c : text) cell.append(c == '"' ? 2 : 1, c);
  return cell.find_first_of(",;\"\t\n#") == std::string::npos ? cell : '"' + cell + '"';
}

void write_csv_row(std::ostream& out, std::span<const std::string> cells) {
  out << join(cells, ",") << '\n';
}

}  // namespace microtome
