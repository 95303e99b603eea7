#include <fmt/core.h>

#include <charconv>

#include "requirements/formats/reader.hpp"
#include "support/suggest.hpp"
#include "support/table.hpp"
#include "support/text.hpp"

namespace microtome::requirements {

namespace {

/// A word that is near a known one is more likely a slip than something else.
void admit(const std::string& text, Variable& input) {
  std::int64_t number = 0;
  const auto [end, fault] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (input.is_any_number && fault == std::errc() && end == text.data() + text.size() &&
      std::abs(number) < INT32_MAX)
    return input.add_number(number);
  const std::vector<std::string> values =
      texts_of(input.domain, [](const Constant& value) { return value.text(); });
  const std::string words = single_spaced(lower_case(text));
  if (input.is_input && std::ranges::count(values, "something else") > 0 &&
      std::ranges::count(values, words) == 0 && nearest_names(words, values).empty())
    input.domain.push_back({.words = words});
}

}  // namespace

Schedule read_schedule(const Source& source, Model& model) {
  const std::vector<std::string> names = texts_of(model.variables, [](const Variable& one) { return one.name; });
  const auto variable_named = [&](std::string_view heading) {
    const std::string name = single_spaced(lower_case(heading));
    return find_in_any_case(names, name.starts_with("the ") ? name.substr(4) : name);
  };
  const Table table(source, [&](std::string_view heading) { return variable_named(heading).has_value(); });
  // A row of blank cells is a step at which nothing changes.
  std::vector<const CsvRow*> rows;
  for (std::size_t i = 0; i < table.rows().size(); ++i) {
    rows.resize(rows.size() + table.empty_rows_before(i));
    rows.push_back(&table.rows()[i]);
  }
  const CsvCell blank;
  Schedule schedule(rows.size());
  for (std::size_t column = 0; column < table.headings().size(); ++column) {
    const CsvCell& heading = table.headings()[column];
    const std::optional<std::size_t> id = variable_named(heading.text);
    if (!id && lower_case(heading.text) == "step") continue;
    if (!id)
      source.fail(heading.span, fmt::format("no requirement speaks of '{}'", abbreviate(heading.text)),
                  did_you_mean(heading.text, names));
    Variable& variable = model.variables[*id];
    for (const CsvRow& row : table.rows()) {
      if (!row[column].text.empty()) admit(row[column].text, variable);
    }
    const std::vector<std::string> values =
        texts_of(variable.domain, [](const Constant& value) { return value.text(); });
    std::optional<std::size_t> value;
    for (std::size_t step = 0; step < schedule.size(); ++step) {
      const CsvCell& cell = rows[step] != nullptr ? (*rows[step])[column] : blank;
      if (!cell.text.empty()) value = find_in_any_case(values, single_spaced(cell.text));
      if (!cell.text.empty() && !value)
        source.fail(cell.span, fmt::format("the {} is never '{}'", variable.name, abbreviate(cell.text)),
                    "its values are " + prose_list(values, "and", 8));
      if (step == 0 && value && variable.initial.value_or(*value) != *value)
        source.fail(cell.span, fmt::format("initially, the {} is {}", variable.name, values[*variable.initial]));
      if (value) schedule[step][*id] = *value;
    }
  }
  return schedule;
}

}  // namespace microtome::requirements
