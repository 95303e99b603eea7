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

/// The entity of each column, or nothing for one that holds no context.
std::vector<std::optional<rs::EntityId>> column_entities(rs::Model& model, const Source& source,
                                                         const CsvRow& header) {
  constexpr std::array<std::string_view, 7> step_titles{"step", "steps", "time", "t", "entity", "index", "day"};
  // `run --csv` writes the results first and the contexts after them.
  constexpr std::string_view prefix = "context:";
  const bool is_saved_run =
      std::ranges::any_of(header, [&](const CsvCell& cell) { return cell.text.starts_with(prefix); });
  std::vector<std::optional<rs::EntityId>> entities;
  std::set<rs::EntityId> seen;
  for (const CsvCell& cell : header) {
    const bool counts_steps = entities.empty() && !model.entities.find(cell.text) &&
                              std::ranges::count(step_titles, lower_case(cell.text)) > 0;
    entities.emplace_back();
    if (cell.text.empty() || counts_steps || (is_saved_run && !cell.text.starts_with(prefix))) continue;
    const std::string name = cell.text.substr(is_saved_run ? prefix.size() : 0);
    const Place place{source, cell.span};
    if (level_in_cell(name) && !model.entities.find(name)) place.fail("the first row must name the entities");
    const rs::EntityId entity = model.network ? rs::entity_named(model, name, place) : model.entity(name, place);
    if (!seen.insert(entity).second) place.fail(fmt::format("'{}' has two columns", name));
    entities.back() = entity;
  }
  return entities;
}

}  // namespace

bool is_context_table(const rs::Model& model, const Source& source) {
  for (std::size_t number = 1; number <= source.line_count(); ++number) {
    const std::string_view line = content_of_line(source, number);
    const std::size_t end = line.find_last_not_of(",;\t\"") + 1;
    const std::size_t start = line.substr(0, end).find_last_of(",;\t\"") + 1;
    const std::string_view last_cell = trim(line.substr(start, end - start));
    if (!last_cell.empty() && level_in_cell(last_cell) && !model.entities.find(last_cell)) return true;
  }
  return false;
}

std::vector<rs::OfferId> read_context_table(rs::Model& model, const Source& source) {
  const std::vector<CsvRow> rows = step_rows(model, source);
  const auto entities = column_entities(model, source, rows[0]);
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
                    i == 0 ? "if this column counts the steps, name it 'step'" : "");
      }
      if (*level > 0) offer.supplied.push_back({*entity, *level});
    }
    offers.push_back(model.contexts.add_offer(std::move(offer)));
  }
  return offers;
}

}  // namespace microtome::formats
