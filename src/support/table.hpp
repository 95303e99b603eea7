// The one reader of the tables that people keep in spreadsheets: cases, mutants, contexts, lists and rules.
#pragma once

#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "support/csv.hpp"
#include "support/scanner.hpp"

namespace microtome {

/// Whether a cell's text is one of the headings that a kind of table can have.
using HeadingTest = std::function<bool(std::string_view)>;

/// Whether the file's name ends as a spreadsheet's export does.
bool is_named_as_table(const Source& source);

std::size_t filled_cells(const CsvRow& row);

/// The place of the header among `rows`: the first row with the most headings. What stands above it is a title.
/// Nothing if no row near the top has a heading.
std::optional<std::size_t> header_among(std::span<const CsvRow> rows, const HeadingTest& is_heading);

/// A scanner on the text of a cell, inside any quotes.
Scanner scan_cell(const Source& source, const CsvCell& cell);

/// The place of `wanted` among `names`, or else of the only name that differs from it by letter case alone.
std::optional<std::size_t> find_in_any_case(std::span<const std::string> names, std::string_view wanted);

/// A table whose header names its columns. It leaves out a title above the header, and empty rows and columns.
class Table {
 public:
  /// Throws InputError if there is no row below the header, or if a row has too few or too many cells.
  Table(const Source& source, const HeadingTest& is_heading);
  /// For rows that have been read already, the first of which is the header.
  Table(Source source, std::vector<CsvRow> rows);

  const CsvRow& headings() const { return headings_; }
  /// Each has a cell for every heading.
  std::span<const CsvRow> rows() const { return rows_; }
  /// How many empty rows were left out just above this one. The row after the last may be asked for too.
  std::size_t empty_rows_before(std::size_t row) const { return empty_rows_[row]; }

  /// The column that has one of these names, in this letter case or else in another.
  std::optional<std::size_t> find(const std::vector<std::string>& names) const;
  std::size_t require(const std::vector<std::string>& names) const;

  Scanner scan(const CsvCell& cell) const { return scan_cell(source_, cell); }

 private:
  void fit_to_header(CsvRow& row) const;
  void drop_empty_columns();

  Source source_;
  CsvRow headings_;
  std::vector<CsvRow> rows_;
  std::vector<std::size_t> empty_rows_{0};
};

}  // namespace microtome
