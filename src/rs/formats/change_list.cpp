#include "rs/formats/change_list.hpp"

#include <fmt/core.h>

#include <array>

#include "rs/formats/name_lists.hpp"
#include "rs/formats/phrases.hpp"
#include "support/sorted.hpp"
#include "support/table.hpp"
#include "support/text.hpp"

namespace microtome::rs {
namespace {

using ChangeKind = Change::Kind;

std::optional<ChangeKind> kind_named(std::string_view word) {
  constexpr std::array<std::pair<std::string_view, ChangeKind>, 8> verbs{{{"knockout", ChangeKind::KnockOut},
                                                                          {"knockouts", ChangeKind::KnockOut},
                                                                          {"force", ChangeKind::Force},
                                                                          {"forced", ChangeKind::Force},
                                                                          {"withhold", ChangeKind::Withhold},
                                                                          {"withheld", ChangeKind::Withhold},
                                                                          {"supply", ChangeKind::Supply},
                                                                          {"supplied", ChangeKind::Supply}}};
  const std::string lowered = lower_case(word);
  for (const auto& [verb, kind] : verbs) {
    if (verb == lowered) return kind;
  }
  return std::nullopt;
}

/// The list with blanks in place of its comments and its indentation, whose tabs and semicolons separate no cells.
Source without_comments(const Source& source) {
  std::string text(source.text());
  for (std::size_t number = 1; number <= source.line_count(); ++number) {
    const Span line = source.span_of(source.line(number));
    const std::string_view content = content_of_line(source, number);
    const Span kept = content.empty() ? Span{line.offset, 0} : source.span_of(content);
    const auto blank = [&](std::size_t from, std::size_t to) { text.replace(from, to - from, to - from, ' '); };
    const std::size_t end = kept.offset + kept.length;
    const std::size_t line_end = line.offset + line.length;
    if (source.text().substr(end, line_end - end).find('#') != std::string_view::npos) blank(end, line_end);
    if (std::ranges::count(content, ',') > 0 && std::ranges::count(content, '\t') == 0)
      blank(line.offset, kept.offset);
  }
  return {source.name(), std::move(text)};
}

class ChangeListReader {
 public:
  ChangeListReader(const Model& model, const Source& source)
      : model_(model), source_(without_comments(source)), levels_(model) {}

  std::vector<Changes> read(Warnings& warnings) {
    std::vector<CsvRow> rows = read_csv(source_);
    const auto is_heading = [&](std::string_view text) { return kind_named(text) && !model_.entities.find(text); };
    if (header_among(rows, is_heading)) return read_columns(Table(source_, is_heading));
    for (CsvRow& row : rows) drop_comment(row);
    std::erase_if(rows, [](const CsvRow& row) { return filled_cells(row) == 0; });
    if (rows.size() > 1 && is_title(rows[0])) {
      warnings.push_back(source_.diagnose(rows[0][0].span, "this line names no entity, and is read as a title"));
      rows.erase(rows.begin());
    }
    std::vector<Changes> sets;
    for (const CsvRow& row : rows) {
      Changes& changes = sets.emplace_back();
      for (const CsvCell& cell : row) {
        if (!cell.text.empty()) read_change(cell, changes);
      }
    }
    return sets;
  }

 private:
  void drop_comment(CsvRow& row) const {
    for (std::size_t i = 0; i < row.size(); ++i) {
      const std::size_t hash = row[i].text.find('#');
      if (hash == std::string::npos || model_.entities.find(row[i].text)) continue;
      row[i].text = trim(std::string(row[i].text, 0, hash));
      row.resize(i + 1);
    }
  }

  /// Several words, of which none is an entity and the first is no verb. One word could be a misspelt entity.
  bool is_title(const CsvRow& row) const {
    const std::string text = join(texts_of(row, [](const CsvCell& cell) { return cell.text; }), " ");
    const auto words = split_words(text);
    const auto is_entity = [&](std::string_view word) { return entity_in_any_case(model_, word).has_value(); };
    return filled_cells(row) == 1 && words.size() > 1 && !is_entity(trim(text)) &&
           std::ranges::none_of(words, is_entity) && (words.size() > 2 || !kind_named(words[0]));
  }

  std::vector<Changes> read_columns(const Table& table) const {
    std::vector<Changes> sets;
    for (const CsvRow& row : table.rows()) {
      Changes& changes = sets.emplace_back();
      for (std::size_t column = 0; column < row.size(); ++column) {
        const std::optional<ChangeKind> kind = kind_named(table.headings()[column].text);
        if (kind) {
          read_entities(*kind, row[column], changes);
        } else if (names_an_entity(row[column]) && !is_label_heading(table.headings()[column].text)) {
          source_.fail(table.headings()[column].span,
                       "this column names entities, and its heading is no kind of change",
                       "the headings are knockout, force, withhold and supply, each as often as needed; 'name' "
                       "labels a row");
        }
      }
    }
    return sets;
  }

  bool names_an_entity(const CsvCell& cell) const {
    const auto words = split_words(cell.text);
    return !words.empty() && std::ranges::all_of(words, [&](std::string_view word) {
      return model_.entities.find(word).has_value();
    });
  }

  static bool is_label_heading(std::string_view text) {
    constexpr std::array<std::string_view, 6> labels{"name", "label", "condition", "note", "notes", "comment"};
    return std::ranges::count(labels, lower_case(text)) > 0;
  }

  /// Names with blanks or commas between them, as `screen --csv` writes them.
  void read_entities(ChangeKind kind, const CsvCell& cell, Changes& changes) const {
    if (const auto entity = entity_in_any_case(model_, cell.text)) return add({kind, *entity}, cell, changes);
    Scanner in = scan_cell(source_, cell);
    for (const std::string_view part : split(in.rest(), ',')) {
      for (const std::string_view name : split_words(part)) {
        Scanner one(source_, source_.span_of(name), {});
        add({kind, read_entity(one)}, cell, changes);
      }
    }
  }

  void read_change(const CsvCell& cell, Changes& changes) const {
    if (const auto entity = entity_in_any_case(model_, cell.text))
      return add({ChangeKind::KnockOut, *entity}, cell, changes);
    Scanner in = scan_cell(source_, cell);
    const std::optional<ChangeKind> kind = kind_named(in.peek_word());
    if (kind) in.word();
    add({kind.value_or(ChangeKind::KnockOut), read_entity(in)}, cell, changes);
  }

  EntityId read_entity(Scanner& in) const {
    if (const auto entity = entity_in_any_case(model_, trim(in.rest()))) return *entity;
    const EntityId entity = read_known_amount(model_, in).entity;
    in.expect_end("separate changes with commas");
    return entity;
  }

  void add(Change change, const CsvCell& cell, Changes& changes) const {
    const std::string& name = model_.entities[change.entity];
    if (std::ranges::count(changes, change.entity, &Change::entity) > 0)
      source_.fail(cell.span, fmt::format("'{}' is changed twice", name));
    const bool takes_away = change.kind == ChangeKind::KnockOut || change.kind == ChangeKind::Withhold;
    if (model_.is_held(change.entity) && model_.is_knocked_out(change.entity) != takes_away) {
      source_.fail(cell.span, fmt::format("'{}' is {} already", name, takes_away ? "forced" : "knocked out"),
                   "a screen never undoes " OPTION("knockout") " or " OPTION("force"));
    }
    changes.push_back(change);
    sort_unique(changes);
    if (!is_coherent(levels_, changes))
      source_.fail(cell.span,
                   fmt::format("this row both gives and takes away a level of the species of '{}'", name));
  }

  const Model& model_;
  Source source_;
  Levels levels_;
};

}  // namespace

std::vector<Changes> read_change_list(const Model& model, const Source& source, Warnings& warnings) {
  return ChangeListReader(model, source).read(warnings);
}

}  // namespace microtome::rs
