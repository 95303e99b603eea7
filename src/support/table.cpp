#include "support/table.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "support/text.hpp"

namespace microtome {
namespace {

/// A title, a few lines of remarks and the empty rows between them fit into this many rows.
constexpr std::size_t most_rows_above_header = 20;

std::vector<CsvRow> rows_from_header_on(const Source& source, const HeadingTest& is_heading) {
  std::vector<CsvRow> rows = read_csv(source);
  const auto first_filled = std::ranges::find_if(rows, [](const CsvRow& row) { return filled_cells(row) > 0; });
  const std::optional<std::size_t> header = header_among(rows, is_heading);
  rows.erase(rows.begin(), header ? rows.begin() + static_cast<std::ptrdiff_t>(*header) : first_filled);
  return rows;
}

}  // namespace

bool is_named_as_table(const Source& source) {
  const std::string name = lower_case(source.name());
  return name.ends_with(".csv") || name.ends_with(".tsv");
}

std::size_t filled_cells(const CsvRow& row) {
  return std::ranges::count_if(row, [](const CsvCell& cell) { return !cell.text.empty(); });
}

std::optional<std::size_t> header_among(std::span<const CsvRow> rows, const HeadingTest& is_heading) {
  std::optional<std::size_t> header;
  std::ptrdiff_t most_headings = 0;
  for (std::size_t i = 0; i < std::min(rows.size(), most_rows_above_header + 1); ++i) {
    const auto headings = std::ranges::count_if(rows[i], is_heading, &CsvCell::text);
    if (headings > most_headings) header = i;
    most_headings = std::max(most_headings, headings);
  }
  return header;
}

Scanner scan_cell(const Source& source, const CsvCell& cell) {
  const std::size_t at = source.text().substr(cell.span.offset, cell.span.length).find(cell.text);
  return {source, at == std::string_view::npos ? cell.span : Span{cell.span.offset + at, cell.text.size()}, {}};
}

std::optional<std::size_t> find_in_any_case(std::span<const std::string> names, std::string_view wanted) {
  if (const auto exact = std::ranges::find(names, wanted); exact != names.end()) return exact - names.begin();
  const std::string lowered = lower_case(wanted);
  const auto is_alike = [&](const std::string& name) {
    return name.size() == lowered.size() && lower_case(name) == lowered;
  };
  if (std::ranges::count_if(names, is_alike) != 1) return std::nullopt;
  return std::ranges::find_if(names, is_alike) - names.begin();
}

Table::Table(const Source& source, const HeadingTest& is_heading)
    : Table(source, rows_from_header_on(source, is_heading)) {}

Table::Table(Source source, std::vector<CsvRow> rows) : source_(std::move(source)) {
  if (!rows.empty()) headings_ = std::move(rows[0]);
  for (std::size_t i = 1; i < rows.size(); ++i) {
    if (filled_cells(rows[i]) == 0) {
      ++empty_rows_.back();
      continue;
    }
    fit_to_header(rows_.emplace_back(std::move(rows[i])));
    empty_rows_.push_back(0);
  }
  if (rows.size() < 2) {
    throw InputError(
        Diagnostic{.message = "this table needs a row of headings and a row below it", .file = source_.name()});
  }
  drop_empty_columns();
}

void Table::fit_to_header(CsvRow& row) const {
  const auto has_text_from = [](const CsvRow& cells, std::size_t first) {
    return std::ranges::any_of(std::span(cells).subspan(std::min(first, cells.size())),
                               [](const CsvCell& cell) { return !cell.text.empty(); });
  };
  if (has_text_from(row, headings_.size()) || has_text_from(headings_, row.size())) {
    source_.fail(row.back().span, fmt::format("this row has {}, and the header has {}",
                                              counted(row.size(), "cell"), headings_.size()));
  }
  row.resize(headings_.size(), {.span = row.back().span});
}

void Table::drop_empty_columns() {
  for (auto column = std::ssize(headings_) - 1; column >= 0; --column) {
    const auto is_empty = [&](const CsvRow& row) { return row.begin()[column].text.empty(); };
    if (!is_empty(headings_) || !std::ranges::all_of(rows_, is_empty)) continue;
    headings_.erase(headings_.begin() + column);
    for (CsvRow& row : rows_) row.erase(row.begin() + column);
  }
}

std::optional<std::size_t> Table::find(const std::vector<std::string>& names) const {
  for (const bool ignores_case : {false, true}) {
    const auto spelling = [&](const std::string& text) { return ignores_case ? lower_case(text) : text; };
    std::optional<std::size_t> found;
    for (std::size_t i = 0; i < headings_.size(); ++i) {
      if (std::ranges::count(names, spelling(headings_[i].text), spelling) == 0) continue;
      if (found) source_.fail(headings_[i].span, fmt::format("there are two columns for '{}'", names[0]));
      found = i;
    }
    if (found) return found;
  }
  return std::nullopt;
}

std::size_t Table::require(const std::vector<std::string>& names) const {
  if (const auto column = find(names)) return *column;
  const auto present = texts_of(headings_, [](const CsvCell& cell) { return cell.text; });
  source_.fail(headings_[0].span, fmt::format("this table has no column '{}'", names[0]),
               "its columns are " + prose_list(present, "and", 12));
}

}  // namespace microtome
