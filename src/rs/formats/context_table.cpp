#include "rs/formats/context_table.hpp"

#include <fmt/core.h>

#include <array>
#include <set>

#include "rs/formats/name_lists.hpp"
#include "rs/model/notation.hpp"
#include "support/table.hpp"
#include "support/text.hpp"

namespace microtome::rs {
namespace {

std::optional<Level> level_in_cell(std::string_view cell) {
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
  return static_cast<Level>(std::stoul(text));
}

/// `run --csv` writes the results first, and then the contexts under this prefix.
constexpr std::string_view saved_prefix = "context:";

bool is_step_title(std::string_view text) {
  constexpr std::array<std::string_view, 7> titles{"step", "steps", "time", "t", "entity", "index", "day"};
  return std::ranges::count(titles, lower_case(text)) > 0;
}

/// Whether the first cell that has text names an entity, and the others hold values.
bool is_row_of_an_entity(const Model& model, const CsvRow& row) {
  const auto first = std::ranges::find_if(row, [](const CsvCell& cell) { return !cell.text.empty(); });
  const auto is_value = [](const CsvCell& cell) { return level_in_cell(cell.text).has_value(); };
  if (filled_cells(row) < 2 || !std::all_of(first + 1, row.end(), is_value)) return false;
  // The value "no" is not the entity NO in another letter case.
  return is_value(*first) ? model.entities.find(first->text).has_value()
                          : entity_in_any_case(model, first->text).has_value();
}

std::vector<CsvRow> transposed(const Table& table) {
  std::vector<CsvRow> columns;
  for (std::size_t i = 0; i < table.headings().size(); ++i) {
    CsvRow& column = columns.emplace_back(CsvRow{table.headings()[i]});
    for (const CsvRow& row : table.rows()) column.push_back(row[i]);
  }
  return columns;
}

/// The table with a row for each step, whichever way the file has it.
Table table_of_steps(const Model& model, const Source& source) {
  std::vector<CsvRow> rows = read_csv(source);
  const auto is_wide = [](const CsvRow& row) { return filled_cells(row) > 1; };
  const auto first_wide = std::ranges::find_if(rows, is_wide);
  const auto first_entity =
      std::ranges::find_if(rows, [&](const CsvRow& row) { return is_row_of_an_entity(model, row); });
  if (first_entity != rows.end() && first_entity > first_wide) {
    // The entities run down, below the numbers of the steps.
    rows.erase(rows.begin(), std::find_if(std::reverse_iterator(first_entity), rows.rend(), is_wide).base() - 1);
    return {source, transposed(Table(source, std::move(rows)))};
  }
  return {source, [&](std::string_view text) {
            if (level_in_cell(text)) return model.entities.find(text).has_value();
            return entity_in_any_case(model, text) || is_step_title(text) || text.starts_with(saved_prefix);
          }};
}

/// Whether an empty row is a step that supplies nothing. It is a mere gap where the steps are numbered, and where
/// the table spells out its zeros.
bool empty_rows_are_steps(const Table& table, bool has_step_column) {
  bool has_zero = false;
  bool has_blank = false;
  for (const CsvRow& row : table.rows()) {
    has_blank = has_blank || filled_cells(row) < row.size();
    has_zero =
        has_zero || std::ranges::any_of(row, [](const CsvCell& cell) { return level_in_cell(cell.text) == 0U; });
  }
  return !has_step_column && (has_blank || !has_zero);
}

struct TableLayout {
  /// By column; nothing for one that holds no context.
  std::vector<std::optional<EntityId>> entities;
  std::optional<std::size_t> step_column;
  bool is_saved_run = false;
};

TableLayout layout_of(Model& model, const Source& source, const CsvRow& header) {
  TableLayout layout{.is_saved_run = std::ranges::any_of(
                         header, [](const CsvCell& cell) { return cell.text.starts_with(saved_prefix); })};
  std::set<EntityId> seen;
  for (const CsvCell& cell : header) {
    const bool counts_steps = !layout.step_column && !model.entities.find(cell.text) &&
                              (is_step_title(cell.text) || (cell.text.empty() && layout.entities.empty()));
    if (counts_steps) layout.step_column = layout.entities.size();
    layout.entities.emplace_back();
    if (counts_steps || (layout.is_saved_run && !cell.text.starts_with(saved_prefix))) continue;
    const std::string name = cell.text.substr(layout.is_saved_run ? saved_prefix.size() : 0);
    if (name.empty()) continue;
    const Place place{source, cell.span};
    if (level_in_cell(name) && !model.entities.find(name)) place.fail("the first row must name the entities");
    const std::optional<EntityId> known = entity_in_any_case(model, name);
    const EntityId entity = known ? *known : named_or_new_entity(model, name, place);
    if (!seen.insert(entity).second) place.fail(fmt::format("'{}' has two columns", name));
    layout.entities.back() = entity;
  }
  return layout;
}

/// Each row is one step, so numbers that skip or go back would be misread.
void check_step_numbers(const Source& source, std::span<const CsvRow> rows, std::size_t column,
                        Warnings& warnings) {
  if (const Level first = rows.empty() ? 0 : level_in_cell(rows[0][column].text).value_or(0); first > 1) {
    warnings.push_back(source.diagnose(rows[0][column].span,
                                       fmt::format("this row is numbered {}, and is the context of step 0", first),
                                       "add rows for the earlier steps to keep the table's numbers"));
  }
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
bool has_headings_over_marks(const Model& model, const Source& source) {
  if (!is_named_as_table(source)) return false;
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

bool is_context_table(const Model& model, const Source& source) {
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

std::vector<OfferId> read_context_table(Model& model, const Source& source, std::vector<EntityId>& columns,
                                        Warnings& warnings) {
  const Table table = table_of_steps(model, source);
  const auto [entities, step_column, is_saved_run] = layout_of(model, source, table.headings());
  for (const std::optional<EntityId> entity : entities) {
    if (entity) columns.push_back(*entity);
  }
  std::span<const CsvRow> rows = table.rows();
  if (step_column) check_step_numbers(source, rows, *step_column, warnings);
  // The last state of a run has no context.
  if (is_saved_run && !rows.empty()) rows = rows.first(rows.size() - 1);

  const bool has_levels = is_linear(model);
  std::vector<OfferId> offers;
  const bool keeps_empty_rows = empty_rows_are_steps(table, step_column.has_value());
  const auto add_empty_steps = [&](std::size_t before_row) {
    if (keeps_empty_rows)
      offers.insert(offers.end(), table.empty_rows_before(before_row), model.contexts.add_offer({}));
  };
  for (std::size_t number = 0; number < rows.size(); ++number) {
    add_empty_steps(number);
    const CsvRow& row = rows[number];
    Offer offer;
    for (std::size_t i = 0; i < row.size(); ++i) {
      const std::optional<EntityId> entity = entities[i];
      if (!entity) {
        if (i > 0 && table.headings()[i].text.empty() && !row[i].text.empty())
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
  add_empty_steps(rows.size());
  return offers;
}

}  // namespace microtome::rs
