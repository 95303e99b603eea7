#pragma once

#include <iosfwd>
#include <span>
#include <string>
#include <vector>

#include "support/source.hpp"

namespace microtome {

struct CsvCell {
  std::string text;
  Span span;
};
using CsvRow = std::vector<CsvCell>;

/// Reads a table as spreadsheets save it. The separator (comma, semicolon or tab) is taken from a "sep="
/// line or else from the text. Cells are trimmed and unquoted; blank lines and "#" lines are left out.
/// Throws InputError for a cell that holds a spreadsheet's error.
std::vector<CsvRow> read_csv(const Source& source);

/// Whether a cell is what a spreadsheet leaves when a formula fails, such as #DIV/0! or #N/A.
bool is_spreadsheet_error(std::string_view cell);
void refuse_spreadsheet_error(std::string_view cell, const Place& place);

/// A user's text as one cell. Text that a spreadsheet would run as a formula gets a leading apostrophe,
/// which read_csv takes off again.
std::string csv_text(std::string_view text);

/// Writes cells that are numbers or came from csv_text.
void write_csv_row(std::ostream& out, std::span<const std::string> cells);

}  // namespace microtome
