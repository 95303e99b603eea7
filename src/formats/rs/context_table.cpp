#include "formats/rs/context_table.hpp"

#include <fmt/core.h>

#include <array>
#include <set>

#include "formats/rs/name_lists.hpp"
#include "rs/notation.hpp"
#include "support/csv.hpp"
#include "support/text.hpp"

namespace microtome::formats {
namespace {

std::optional<rs::Level> level_in_cell(std::string_view cell) {
  std::string text = lower_case(cell);
  if (text == "true" || text == "yes") return 1;
  if (text.empty() || text == "false" || text == "no") return 0;
  // Spreadsheets write 1 as 1.0 or 1,0 when a column has decimals.
  const std::size_t point = text.find_first_of(".,");
  if (point != std::string::npos && text.find_first_not_of('0', point + 1) == std::string::npos &&
      text.size() - point <= 3) {
    text.resize(point);
  }
  if (text.empty() || text.size() > 9 || text.find_first_not_of("0123456789") != std::string::npos)
    return std::nullopt;
  return static_cast<rs::Level>(std::stoul(text));
}

std::size_t filled_cells(const CsvRow& row) {
  return std::ranges::count_if(row, [](const CsvCell& cell) { return !cell.text.empty(); });
}

bool holds_values(const CsvRow& row) {
  const auto values = std::span(row).subspan(row.size() > 1 ? 1 : 0);
  return std::ranges::all_of(values, [](const CsvCell& cell) { return level_in_cell(cell.text).has_value(); });
}

std::vector<CsvRow> transposed(const std::vector<CsvRow>& rows) {
  std::vector<CsvRow> columns(rows[0].size());
  for (const CsvRow& row : rows) {
    for (std::size_t i = 0; i < columns.size(); ++i) columns[i].push_back(row[i]);
  }
  return columns;
}

/// The header, then the steps, all of one width.
std::vector<CsvRow> step_rows(const rs::Model& model, const Source& source) {
  std::vector<CsvRow> rows = read_csv(source);
  const auto names_entity = [&](const CsvCell& cell) { return model.entities.find(cell.text).has_value(); };
  while (rows.size() > 2 && filled_cells(rows[0]) <= 1 && std::ranges::none_of(rows[0], names_entity) &&
         (!holds_values(rows[1]) || filled_cells(rows[1]) == 0 || rows[1].size() > 1)) {
    rows.erase(rows.begin());
  }
  if (rows.size() < 2) source.fail({0, 1}, "this table has no steps", "name the entities in the first row");
  for (const CsvRow& row : rows) {
    if (row.size() == rows[0].size()) continue;
    source.fail(row.back().span, fmt::format("this row has {}, and the header has {}", counted(row.size(), "cell"),
                                             rows[0].size()));
  }
  const bool entities_run_down =
      std::ranges::none_of(rows[0], names_entity) &&
      std::ranges::any_of(rows, [&](const CsvRow& row) { return names_entity(row[0]); });
  return entities_run_down ? transposed(rows) : rows;
}

/// `run --csv` writes the results first, and then the contexts under this prefix.
constexpr std::string_view saved_prefix = "context:";

struct TableLayout {
  /// By column; nothing for one that holds no context.
  std::vector<std::optional<rs::EntityId>> entities;
  std::optional<std::size_t> step_column;
  bool is_saved_run = false;
};

TableLayout layout_of(rs::Model& model, const Source& source, const CsvRow& header) {
  constexpr std::array<std::string_view, 7> step_titles{"step", "steps", "time", "t", "entity", "index", "day"};
  TableLayout layout{.is_saved_run = std::ranges::any_of(
                         header, [](const CsvCell& cell) { return cell.text.starts_with(saved_prefix); })};
  std::set<rs::EntityId> seen;
  for (const CsvCell& cell : header) {
    const bool counts_steps = !layout.step_column && !model.entities.find(cell.text) &&
                              (std::ranges::count(step_titles, lower_case(cell.text)) > 0 ||
                               (cell.text.empty() && layout.entities.empty()));
    if (counts_steps) layout.step_column = layout.entities.size();
    layout.entities.emplace_back();
    if (counts_steps || (layout.is_saved_run && !cell.text.starts_with(saved_prefix))) continue;
    const std::string name = cell.text.substr(layout.is_saved_run ? saved_prefix.size() : 0);
    if (name.empty()) continue;
    const Place place{source, cell.span};
    if (level_in_cell(name) && !model.entities.find(name)) place.fail("the first row must name the entities");
    const rs::EntityId entity = model.network ? rs::entity_named(model, name, place) : model.entity(name, place);
    if (!seen.insert(entity).second) place.fail(fmt::format("'{}' has two columns", name));
    layout.entities.back() = entity;
  }
  return layout;
}

/// Each row is one step, so numbers that skip or go back would be misread.
void check_step_numbers(const Source& source, std::span<const CsvRow> rows, std::size_t column) {
  for (std::size_t i = 1; i < rows.size(); ++i) {
    const CsvCell& cell = rows[i][column];
    const auto before = level_in_cell(rows[i - 1][column].text);
    const auto number = level_in_cell(cell.text);
    if (!number && !cell.text.empty() && cell.text[0] >= '0' && cell.text[0] <= '9')
      source.fail(cell.span, fmt::format("expected the number of a step, found '{}'", abbreviate(cell.text)),
                  "each row is one step, whatever time it took: number the rows 0, 1, 2");
    if (!before || !number || *number == *before + 1) continue;
    source.fail(cell.span, fmt::format("expected step {}, found '{}'", *before + 1, cell.text),
                "give every step a row, in order");
  }
}

/// A spreadsheet whose first row names entities and whose other rows name none, as with "on" and "off".
bool has_headings_over_marks(const rs::Model& model, const Source& source) {
  if (!source.name().ends_with(".csv") && !source.name().ends_with(".tsv")) return false;
  std::size_t headings = 0;
  std::size_t marks = 0;
  for (std::size_t number = 1; number <= source.line_count(); ++number) {
    std::string line(content_of_line(source, number));
    std::ranges::replace_if(line, [](char c) { return c == ',' || c == ';' || c == '"'; }, ' ');
    for (const std::string_view word : split_words(line)) {
      const bool is_entity = model.entities.find(word).has_value();
      if (is_entity && number > 1) return false;
      headings += is_entity ? 1 : 0;
      marks += number > 1 && word != "." ? 1 : 0;
    }
  }
  return headings > 0 && marks > 0;
}

}  // namespace

bool is_context_table(const rs::Model& model, const Source& source) {
  if (has_headings_over_marks(model, source)) return true;
  for (std::size_t number = 1; number <= source.line_count(); ++number) {
    for (std::string_view rest = content_of_line(source, number); !rest.empty();) {
      const std::size_t end = std::min(rest.find_first_of(",;\t\""), rest.size());
      const std::string_view cell = trim(rest.substr(0, end));
      if (!cell.empty() && level_in_cell(cell) && !model.entities.find(cell)) return true;
      rest.remove_prefix(std::min(end + 1, rest.size()));
    }
  }
  return false;
}

std::vector<rs::OfferId> read_context_table(rs::Model& model, const Source& source,
                                            std::vector<rs::EntityId>& columns) {
  std::vector<CsvRow> rows = step_rows(model, source);
  const auto [entities, step_column, is_saved_run] = layout_of(model, source, rows[0]);
  for (const std::optional<rs::EntityId> entity : entities) {
    if (entity) columns.push_back(*entity);
  }
  if (step_column) {
    std::erase_if(rows, [](const CsvRow& row) { return filled_cells(row) == 0; });
    if (rows.empty()) return {};
    check_step_numbers(source, std::span(rows).subspan(1), *step_column);
  }
  // The last state of a run has no context.
  if (is_saved_run && rows.size() > 1) rows.pop_back();
  const bool has_levels = rs::is_linear(model);
  std::vector<rs::OfferId> offers;
  for (const CsvRow& row : std::span(rows).subspan(1)) {
    rs::Offer offer;
    for (std::size_t i = 0; i < row.size(); ++i) {
      const std::optional<rs::EntityId> entity = entities[i];
      if (!entity) {
        if (i > 0 && rows[0][i].text.empty() && !row[i].text.empty())
          source.fail(row[i].span, "this column has no name");
        continue;
      }
      const auto level = level_in_cell(row[i].text);
      if (!level || (*level > 1 && !has_levels)) {
        source.fail(row[i].span, fmt::format("expected 0, 1, TRUE or FALSE, found '{}'", abbreviate(row[i].text)),
                    "every column but one named 'step' stands for an entity");
      }
      if (*level > 0) offer.supplied.push_back({*entity, *level});
    }
    offers.push_back(model.contexts.add_offer(std::move(offer)));
  }
  return offers;
}

}  // namespace microtome::formats
