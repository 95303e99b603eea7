#include "support/csv.hpp"

#include <algorithm>
#include <array>
#include <ostream>
#include <utility>

#include <fmt/core.h>

#include "support/text.hpp"

namespace microtome {
namespace {

bool needs_apostrophe(std::string_view text) {
  const std::size_t first = text.find_first_not_of('\'');
  return first != std::string_view::npos && std::string_view("=+-@\t").find(text[first]) != std::string_view::npos;
}

/// Whether a line starts with "#" and is no row whose first cell is a spreadsheet's error.
bool is_comment(std::string_view line) {
  return line.starts_with('#') && !is_spreadsheet_error(trim(line.substr(0, line.find_first_of(",;\t"))));
}

/// The separator that the most lines hold outside quotes. A comma loses ties, as it may be a decimal mark.
char guess_separator(const Source& source) {
  char best = ',';
  std::size_t best_lines = 1;
  for (const char separator : {',', ';', '\t'}) {
    std::size_t lines = 0;
    bool quoted = false;
    for (std::size_t number = 1; number <= source.line_count(); ++number) {
      if (!quoted && is_comment(source.line(number))) continue;
      bool seen = false;
      for (const char c : source.line(number)) {
        if (c == '"') quoted = !quoted;
        seen = seen || (c == separator && !quoted);
      }
      lines += seen ? 1 : 0;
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
  refuse_spreadsheet_error(trim(content), {source, {start, at - start}});
  return {std::string(trim(content)), {start, at - start}};
}

}  // namespace

bool is_spreadsheet_error(std::string_view cell) {
  // These are "not available" in English, German, Italian, Dutch and Russian spreadsheets.
  constexpr std::array<std::string_view, 5> not_available{"#N/A", "#NV", "#N/D", "#N/B", "#Н/Д"};
  if (std::ranges::count(not_available, cell) > 0) return true;
  // LibreOffice numbers its own errors.
  if (cell.starts_with("Err:5")) return cell.size() == 7;
  // The others, in any language, are one word of capitals, as in #DIV/0!, #NAME? and #WERT!.
  const auto is_lower_or_blank = [](char c) { return c == ' ' || (c >= 'a' && c <= 'z'); };
  return cell.size() > 4 && cell.starts_with('#') && (cell.ends_with('!') || cell.ends_with('?')) &&
         std::ranges::none_of(cell, is_lower_or_blank);
}

void refuse_spreadsheet_error(std::string_view cell, const Place& place) {
  if (!is_spreadsheet_error(cell)) return;
  place.fail(fmt::format("this cell holds the spreadsheet error {}", cell),
             "mend its formula in the spreadsheet, and save the table again");
}

std::vector<CsvRow> read_csv(const Source& source) {
  const std::string_view text = source.text();
  const bool declared = text.starts_with("sep=") && source.line(1).size() == 5;
  const char separator = declared ? text[4] : guess_separator(source);
  std::vector<CsvRow> rows;
  for (std::size_t at = declared ? 6 : 0; at < text.size(); ++at) {
    const std::size_t line_end = std::min(text.find('\n', at), text.size());
    const std::string_view line = text.substr(at, line_end - at);
    if (is_comment(line) || line.find_first_not_of(' ') == std::string_view::npos) {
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
