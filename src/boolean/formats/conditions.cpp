#include "boolean/formats/conditions.hpp"

#include <fmt/core.h>

#include <charconv>
#include <cmath>

#include "boolean/formats/columns.hpp"
#include "rs/formats/name_lists.hpp"
#include "rs/formats/phrases.hpp"
#include "rs/formats/readers.hpp"
#include "rs/model/levels.hpp"
#include "support/sorted.hpp"
#include "support/suggest.hpp"
#include "support/table.hpp"
#include "support/text.hpp"

namespace microtome::boolean {
namespace {

using ColumnRole = Column::Role;

bool is_not_measured(const CsvCell& cell) {
  constexpr std::array<std::string_view, 7> words{"", "na", "n/a", "nan", "nd", "n.d.", "?"};
  return std::ranges::count(words, lower_case(cell.text)) > 0;
}

/// A spreadsheet in some languages writes a decimal comma.
std::optional<double> number_in(const CsvCell& cell) {
  std::string text = cell.text;
  std::ranges::replace(text, ',', '.');
  double number = 0;
  const auto [end, fault] = std::from_chars(text.data(), text.data() + text.size(), number);
  return fault == std::errc() && end == text.data() + text.size() && std::isfinite(number) ? std::optional(number)
                                                                                           : std::nullopt;
}

/// Reads the columns that say what was done.
class ConditionReader {
 public:
  ConditionReader(const Source& source, const rs::Model& model, const std::vector<bool>& is_input,
                  Warnings& warnings)
      : source_(source), model_(model), table_(source, [&](std::string_view text) {
          const Column column = column_named(text, model, is_input);
          return column.role != ColumnRole::Unknown || !column.prefix.empty();
        }) {
    for (const CsvCell& heading : table_.headings()) {
      const Column column = column_named(heading.text, model, is_input);
      const bool may_repeat = column.role == ColumnRole::Knockout || column.role == ColumnRole::Force ||
                              column.role == ColumnRole::Name || column.role >= ColumnRole::Label;
      const auto is_same = [&](const Column& other) {
        return other.role == column.role && other.readout.nodes == column.readout.nodes;
      };
      if (!may_repeat && std::ranges::any_of(columns_, is_same))
        source_.fail(heading.span, fmt::format("'{}' has two columns", heading.text));
      if (column.role == ColumnRole::Unknown) pass_over(heading, column, warnings);
      columns_.push_back(column);
    }
    warn_of_commented_rows(warnings);
  }

  const Table& table() const { return table_; }
  const std::vector<Column>& columns() const { return columns_; }
  bool has(ColumnRole role) const { return std::ranges::count(columns_, role, &Column::role) > 0; }

  Condition condition_in(const CsvRow& row) const {
    Condition condition;
    for (std::size_t i = 0; i < row.size(); ++i) {
      const Column& column = columns_[i];
      const CsvCell& cell = row[i];
      // MIDAS leaves the cell of a treatment blank where it was not given.
      if (column.role == ColumnRole::Input &&
          (!column.prefix.empty() || (!is_not_measured(cell) && cell.text != "*")))
        set_input(column, cell, condition);
      if (cell.text.empty()) continue;
      if (column.role == ColumnRole::Name) condition.name = cell.text;
      if (column.role == ColumnRole::Knockout) add_listed(rs::Change::Kind::KnockOut, cell, condition);
      if (column.role == ColumnRole::Force) add_listed(rs::Change::Kind::Force, cell, condition);
      if (column.role == ColumnRole::Inhibitor && level_in(cell, 1) == 1)
        add({rs::Change::Kind::KnockOut, column.readout.nodes[0]}, cell, condition);
    }
    for (const Fact fact : facts_of(model_, condition.changes)) {
      if (std::ranges::count(condition.inputs, !fact) > 0)
        source_.fail(row[0].span, fmt::format("this row has '{}' both on and off", model_.entities[fact.node]));
    }
    return condition;
  }

  int level_in(const CsvCell& cell, std::size_t highest, const std::string& hint = {}) const {
    constexpr std::array<std::string_view, 5> yes{"true", "on", "yes", "+", "present"};
    constexpr std::array<std::string_view, 6> no{"false", "off", "no", "-", "absent", ""};
    const std::string word = lower_case(cell.text);
    if (std::ranges::count(yes, word) > 0) return 1;
    if (std::ranges::count(no, word) > 0) return 0;
    const double number = number_in(cell).value_or(-1);
    if (number < 0 || number > static_cast<double>(highest) || number != std::floor(number))
      source_.fail(cell.span,
                   fmt::format("expected {}, found '{}'",
                               highest == 1 ? "0 or 1" : fmt::format("a level from 0 to {}", highest),
                               abbreviate(cell.text)),
                   hint);
    return static_cast<int>(number);
  }

 private:
  /// A row that is named "#1" looks like a comment.
  void warn_of_commented_rows(Warnings& warnings) const {
    for (std::size_t number = source_.line_of(table_.headings()[0].span.offset) + 1;
         number <= source_.line_count(); ++number) {
      const std::string_view line = trim(source_.line(number));
      const auto fills_the_row = [&](char separator) {
        return std::ranges::count(line, separator) + 1 >= std::ssize(columns_);
      };
      if (line.starts_with('#') && std::ranges::any_of(std::string_view(",;\t"), fills_the_row))
        warnings.push_back(source_.diagnose(source_.span_of(line),
                                            "this row starts with '#', so it is left out as a comment",
                                            "to use it, put its first cell in double quotes"));
    }
  }

  void pass_over(const CsvCell& heading, const Column& column, Warnings& warnings) const {
    const std::string near = did_you_mean(column.readout.name, model_.entities.names());
    // A MIDAS file often measures more than a model has, but a treatment that is left out changes the experiment.
    if (column.prefix == "TR" || (column.prefix.empty() && !near.empty()))
      source_.fail(heading.span, fmt::format("unknown node '{}'", abbreviate(column.readout.name)), near);
    warnings.push_back(
        source_.diagnose(heading.span, "this column is named after no node, and is passed over", near));
  }

  void add_listed(rs::Change::Kind kind, const CsvCell& cell, Condition& condition) const {
    if (const std::vector<Node> nodes = nodes_named(model_, cell.text); !nodes.empty())
      return add({kind, nodes[0]}, cell, condition);
    if (is_not_measured(cell) || cell.text == "-" ||
        std::ranges::count(std::array{"none", "wt", "wild type", "wild-type"}, lower_case(cell.text)) > 0)
      return;
    Scanner in = table_.scan(cell);
    const std::string_view text = in.rest();
    for (std::size_t at = 0; (at = text.find_first_not_of(" \t,;", at)) != std::string_view::npos;) {
      const std::string_view name = text.substr(at, text.find_first_of(" \t,;", at) - at);
      Scanner one(source_, source_.span_of(name), {});
      const auto known = rs::entity_in_any_case(model_, name);
      add({kind, known ? *known : rs::read_known_amount(model_, one).entity}, cell, condition);
      if (!known) one.expect_end("to hold a species at a level, force 'X>=1' and knock out 'X>=2'");
      at += name.size();
    }
  }

  void require_not_held(Fact fact, const CsvCell& cell) const {
    if (!model_.is_held(fact.node) || model_.is_knocked_out(fact.node) != fact.on) return;
    source_.fail(cell.span,
                 fmt::format("'{}' is held {} already", model_.entities[fact.node], fact.on ? "off" : "on"),
                 "a table never undoes " OPTION("set") ", " OPTION("knockout") " or " OPTION("force"));
  }

  void add(rs::Change change, const CsvCell& cell, Condition& condition) const {
    require_not_held({change.entity, change.kind == rs::Change::Kind::Force}, cell);
    condition.changes.push_back(change);
    sort_unique(condition.changes);
    if (std::ranges::count(condition.changes, change.entity, &rs::Change::entity) > 1 ||
        !rs::is_coherent(rs::Levels(model_), condition.changes))
      source_.fail(cell.span, fmt::format("'{}' is both knocked out and forced", model_.entities[change.entity]));
  }

  void set_input(const Column& column, const CsvCell& cell, Condition& condition) const {
    for (const Fact fact : Observation{column.readout, level_in(cell, column.readout.nodes.size())}.facts())
      require_not_held(condition.inputs.emplace_back(fact), cell);
  }

  const Source& source_;
  const rs::Model& model_;
  Table table_;
  std::vector<Column> columns_;
};

/// Reads the columns that say what was seen, and when.
class CaseReader {
 public:
  CaseReader(const Source& source, rs::Model& model, std::optional<double> threshold, Warnings& warnings)
      : source_(source),
        model_(model),
        warnings_(warnings),
        conditions_(source, model, settable_nodes(model), warnings),
        threshold_(threshold) {}

  CaseTable read() {
    const Table& table = conditions_.table();
    if (!conditions_.has(ColumnRole::Observation))
      source_.fail(table.headings()[0].span, "no column holds observations",
                   "name a column after a node that is no input, and fill it with 0 and 1");
    for (const CsvRow& row : conditions_.has(ColumnRole::Time) ? table.rows() : std::span<const CsvRow>()) {
      const Condition condition = conditions_.condition_in(row);
      for (std::size_t i = 0; i < row.size(); ++i) {
        if (conditions_.columns()[i].role != ColumnRole::Observation || is_not_measured(row[i])) continue;
        double& last = last_times_[{condition.inputs, condition.changes, i}];
        last = std::max(last, time_of(row, i).value_or(0));
      }
    }
    std::size_t number = 0;
    for (const CsvRow& row : table.rows()) read_row(row, ++number);
    if (found_.cases.empty()) source_.fail(table.headings()[0].span, "no row has an observation");
    return std::move(found_);
  }

 private:
  void read_row(const CsvRow& row, std::size_t number) {
    Case one{.row = number, .place = {source_, row[0].span}, .condition = conditions_.condition_in(row)};
    for (std::size_t i = 0; i < row.size(); ++i) {
      const Column& column = conditions_.columns()[i];
      if (is_not_measured(row[i])) continue;
      if (column.role == ColumnRole::Step) one.steps = steps_in(row[i]);
      if (column.role == ColumnRole::Context) read_context(row[i], one);
      if (column.role != ColumnRole::Observation) continue;
      // What is measured at time 0 precedes the treatment.
      const std::optional<double> time = time_of(row, i);
      if (time && (*time <= 0 || *time < last_times_[{one.condition.inputs, one.condition.changes, i}])) {
        ++found_.earlier_values;
        continue;
      }
      if (time) found_.times.insert(*time);
      one.observed.push_back({column.readout, observed_level(column, row[i])});
    }
    if (!one.observed.empty()) return found_.cases.push_back(std::move(one));
    if (!conditions_.has(ColumnRole::Time))
      warnings_.push_back(one.place.diagnose("this row has no observation, and is passed over"));
  }

  /// When the value in a column was measured, if the table says.
  std::optional<double> time_of(const CsvRow& row, std::size_t measured) const {
    for (std::size_t i = 0; i < row.size(); ++i) {
      const Column& column = conditions_.columns()[i];
      const bool is_its_time =
          column.readout.nodes.empty() || column.readout.nodes == conditions_.columns()[measured].readout.nodes;
      if (column.role != ColumnRole::Time || !is_its_time || is_not_measured(row[i])) continue;
      const std::optional<double> time = number_in(row[i]);
      if (!time) source_.fail(row[i].span, fmt::format("expected a time, found '{}'", abbreviate(row[i].text)));
      return time;
    }
    return std::nullopt;
  }

  int observed_level(const Column& column, const CsvCell& cell) {
    constexpr double midas_threshold = 0.5;
    if (cell.text == "*") return Readout::changing;
    const std::optional<double> number = number_in(cell);
    if (!number || column.readout.nodes.size() > 1 || (!threshold_ && column.prefix.empty()))
      return conditions_.level_in(
          cell, column.readout.nodes.size(),
          number ? "to read measured values, say from which value a node is on with " OPTION("threshold")
                 : "leave a cell blank if it was not measured, and write * for a node that keeps changing");
    if (!threshold_ && (*number < 0 || *number > 1))
      source_.fail(cell.span, "this value is not between 0 and 1, so the data are not normalised",
                   "normalise them, or say from which value a node is on with " OPTION("threshold"));
    found_.threshold = threshold_.value_or(midas_threshold);
    return *number >= *found_.threshold ? 1 : 0;
  }

  std::optional<std::pair<rs::Step, rs::Step>> steps_in(const CsvCell& cell) const {
    constexpr rs::Step latest = 1'000'000;
    if (const std::string word = lower_case(cell.text); word == "long run" || word == "long-run" || word == "inf")
      return std::nullopt;
    Scanner in = conditions_.table().scan(cell);
    const rs::Step first = in.integer("a step", latest);
    const rs::Step last =
        in.accept("..") || in.accept("-") || in.accept_word("to") ? in.integer("a step", latest) : first;
    // A data frame writes a column with gaps as real numbers.
    in.accept(".0");
    in.expect_end("write a step such as 5, steps such as 5..10, or nothing for the long run");
    if (last < first) source_.fail(cell.span, "the last step comes before the first");
    return std::pair(first, last);
  }

  void read_context(const CsvCell& cell, Case& row) {
    if (model_.network)
      source_.fail(cell.span, "only a reaction system takes a context from a table",
                   "give each input a column of its own");
    const rs::ProcessId own = model_.contexts.environment;
    const std::size_t entities = model_.entity_count();
    try {
      rs::read_environment(model_, Source("context", cell.text), false);
    } catch (const InputError& fault) {
      source_.fail(cell.span, fault.diagnostic().message, fault.diagnostic().hint);
    }
    if (model_.entity_count() > entities) {
      const std::string& name = model_.entities[entities];
      source_.fail(cell.span, fmt::format("unknown entity '{}'", abbreviate(name)),
                   did_you_mean(name, model_.entities.names()));
    }
    row.context = std::exchange(model_.contexts.environment, own);
    row.context_text = cell.text;
  }

  const Source& source_;
  rs::Model& model_;
  Warnings& warnings_;
  ConditionReader conditions_;
  std::optional<double> threshold_;
  /// By what was done, and the column of what was measured.
  std::map<std::tuple<Facts, rs::Changes, std::size_t>, double> last_times_;
  CaseTable found_;
};

}  // namespace

std::vector<Condition> read_conditions(const Source& source, const rs::Model& model,
                                       const std::vector<bool>& is_input, Warnings& warnings) {
  const ConditionReader reader(source, model, is_input, warnings);
  const CsvRow& headings = reader.table().headings();
  for (std::size_t i = 0; i < headings.size(); ++i) {
    const Column& column = reader.columns()[i];
    if (column.role == ColumnRole::Observation && column.prefix.empty())
      warnings.push_back(source.diagnose(headings[i].span, "this node is no input, so its column sets nothing",
                                         "to hold it, name it in a column 'knockout' or 'force'"));
    if (column.role == ColumnRole::Step || column.role == ColumnRole::Context)
      warnings.push_back(
          source.diagnose(headings[i].span, "only a table of cases has this column, so it is passed over"));
  }
  if (std::ranges::none_of(
          std::array{ColumnRole::Input, ColumnRole::Knockout, ColumnRole::Force, ColumnRole::Inhibitor},
          [&](ColumnRole role) { return reader.has(role); }))
    source.fail(headings[0].span, "no column sets anything",
                "name a column after an input, or 'knockout' or 'force'");
  std::vector<Condition> conditions;
  for (const CsvRow& row : reader.table().rows()) conditions.push_back(reader.condition_in(row));
  return conditions;
}

CaseTable read_cases(const Source& source, rs::Model& model, std::optional<double> threshold, Warnings& warnings) {
  return CaseReader(source, model, threshold, warnings).read();
}

}  // namespace microtome::boolean
