#include "support/csv.hpp"

#include <algorithm>
#include <array>
#include <ostream>
#include <utility>

#include <csv.h>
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

/// Hands a source to libcsv up to one separator at a time, since libcsv does not say where a cell lies.
class RowReader {
 public:
  RowReader(const Source& source, char separator) : source_(source), cell_ends_{separator, '\n'} {
    csv_init(&parser_, 0);
    csv_set_delim(&parser_, static_cast<unsigned char>(separator));
  }
  ~RowReader() { csv_free(&parser_); }
  RowReader(const RowReader&) = delete;
  RowReader& operator=(const RowReader&) = delete;

  /// Reads the row that starts at `at`, and moves `at` to the next.
  CsvRow read(std::size_t& at) {
    const std::string_view text = source_.text();
    CsvRow row;
    std::size_t start = at;
    for (bool row_goes_on = true; row_goes_on;) {
      const std::size_t end = std::min(text.find_first_of(cell_ends_, at), text.size());
      const char after = end < text.size() ? text[end] : '\n';
      parse(text.substr(at, end - at));
      parse({&after, 1});
      at = end + 1;
      start = std::min(text.find_first_not_of(' ', start), end);
      if (!cell_ && end == text.size()) source_.fail({start}, "this quote is never closed");
      if (!cell_) continue;
      row.push_back(finished_cell({start, end - start}));
      start = at;
      row_goes_on = after != '\n';
    }
    return row;
  }

 private:
  void parse(std::string_view part) {
    const auto on_cell = [](void* content, std::size_t size, void* reader) {
      static_cast<RowReader*>(reader)->cell_ = std::string(static_cast<const char*>(content), size);
    };
    if (csv_parse(&parser_, part.data(), part.size(), on_cell, nullptr, this) != part.size())
      throw std::bad_alloc();
  }

  CsvCell finished_cell(Span span) {
    std::string content = *std::exchange(cell_, std::nullopt);
    if (content.starts_with('\'') && needs_apostrophe(content)) content.erase(0, 1);
    refuse_spreadsheet_error(trim(content), {source_, span});
    return {std::string(trim(content)), span};
  }

  const Source& source_;
  std::string cell_ends_;
  csv_parser parser_{};
  /// The cell that libcsv has just completed. A separator inside quotes completes none.
  std::optional<std::string> cell_;
};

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
  RowReader reader(source, separator);
  std::vector<CsvRow> rows;
  for (std::size_t at = declared ? 6 : 0; at < text.size();) {
    const std::string_view line = text.substr(at, text.find('\n', at) - at);
    if (is_comment(line) || line.find_first_not_of(separator == '\t' ? " " : " \t") == std::string_view::npos) {
      at += line.size() + 1;
    } else {
      rows.push_back(reader.read(at));
    }
  }
  return rows;
}

std::string csv_text(std::string_view text) {
  std::string cell = (needs_apostrophe(text) ? "'" : "") + std::string(text);
  if (plain_spelling(cell).find_first_of(",;\"\t\n#") == std::string::npos) return cell;
  std::string quoted(2 * cell.size() + 2, '\0');
  quoted.resize(csv_write(quoted.data(), quoted.size(), cell.data(), cell.size()));
  return quoted;
}

void write_csv_row(std::ostream& out, std::span<const std::string> cells) {
  out << join(cells, ",") << '\n';
}

}  // namespace microtome
