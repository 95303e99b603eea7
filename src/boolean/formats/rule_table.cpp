#include "boolean/formats/rule_table.hpp"

#include <algorithm>
#include <array>

#include "boolean/formats/rule_reader.hpp"
#include "support/table.hpp"
#include "support/text.hpp"

namespace microtome::boolean {
namespace {

bool is_target_heading(std::string_view text) {
  constexpr std::array<std::string_view, 12> headings{"target", "targets",  "gene",    "genes",
                                                      "node",   "nodes",    "species", "component",
                                                      "name",   "variable", "protein", "components"};
  return std::ranges::count(headings, lower_case(text)) > 0;
}

/// Such as "factors", "Rule" or "Boolean update function".
bool is_rule_heading(std::string_view text) {
  constexpr std::array<std::string_view, 9> nouns{"factor", "factors", "function",   "functions", "rule",
                                                  "rules",  "formula", "expression", "logic"};
  const std::string lowered = lower_case(text);
  const auto words = split_words(lowered);
  return !words.empty() && words.size() <= 3 && std::ranges::count(nouns, words.back()) > 0 &&
         lowered.find_first_of("&|!()") == std::string::npos;
}

/// Whether `word` stands alone somewhere in `text`, outside a comment.
bool has_word(std::string_view text, std::string_view word) {
  for (std::size_t at = text.find(word); at != std::string_view::npos; at = text.find(word, at + 1)) {
    const std::size_t end = at + word.size();
    const bool stands_alone =
        (at == 0 || !is_word_character(text[at - 1])) && (end == text.size() || !is_word_character(text[end]));
    const std::size_t before = text.find_last_of("#\n", at);
    if (stands_alone && (before == std::string_view::npos || text[before] == '\n')) return true;
  }
  return false;
}

struct RuleHeader {
  /// Whether it is the first line that is no comment, with bare commas between its cells, as BoolNet writes it.
  bool is_boolnets = false;
};

std::optional<RuleHeader> find_rule_header(const Source& source) {
  constexpr std::size_t most_title_lines = 20;
  constexpr std::size_t longest_header = 300;
  std::size_t titles = 0;
  for (std::size_t number = 1; number <= source.line_count() && titles < most_title_lines; ++number) {
    const std::string_view line = trim(source.line(number).substr(0, source.line(number).find('#')));
    if (line.empty()) continue;
    // A header inside another notation's comment is none.
    if (line.starts_with("{-") || line.starts_with("/*")) break;
    std::string bare(line.substr(0, longest_header));
    std::erase(bare, '"');
    std::ranges::replace_if(bare, [](char c) { return c == ';' || c == '\t'; }, ',');
    std::vector<std::string_view> cells = split(bare, ',');
    std::erase(cells, "");
    // "gene, factor, protein" is a reaction in brsim's three columns.
    const bool may_be_header =
        cells.size() == 2 ||
        (cells.size() > 2 && (is_named_as_table(source) || lower_case(cells[0]).starts_with("target")));
    if (may_be_header && is_target_heading(cells[0]) && is_rule_heading(cells[1])) {
      // In "gene, factor" the words may be nodes, and then they come again.
      const std::string_view later = source.text().substr(source.span_of(line).offset + line.size());
      if (!lower_case(cells[0]).starts_with("target") && (has_word(later, cells[0]) || has_word(later, cells[1])))
        break;
      const auto columns = split(line, ',');
      return RuleHeader{titles == 0 && columns.size() >= 2 && is_target_heading(columns[0]) &&
                        is_rule_heading(columns[1]) && !line.ends_with(',')};
    }
    // What stands above a header is a title, and no rule or reaction.
    if (line.find_first_of("&|>") != std::string_view::npos ||
        (cells.size() > 1 && split_words(cells[0]).size() == 1))
      break;
    ++titles;
  }
  return std::nullopt;
}

/// The cells from `first` on as one. A spreadsheet quotes a rule that has commas, but a person may not.
CsvCell rejoined(const Source& source, const CsvRow& row, std::size_t first) {
  const auto open_brackets = [](const std::string& text) {
    return std::ranges::count(text, '(') - std::ranges::count(text, ')');
  };
  CsvCell cell = row[first];
  for (std::size_t next = first + 1; open_brackets(cell.text) > 0 && next < row.size(); ++next) {
    cell.span.length = row[next].span.offset + row[next].span.length - cell.span.offset;
    cell.text = trim(source.text().substr(cell.span.offset, cell.span.length));
  }
  return cell;
}

/// The rows from the header on, each with its rule in one cell. A table that has no header is given one.
std::vector<CsvRow> rule_rows(const Source& source) {
  std::vector<CsvRow> rows = read_csv(source);
  if (has_rule_header(source)) {
    const auto is_heading = [](std::string_view text) { return is_target_heading(text) || is_rule_heading(text); };
    rows.erase(rows.begin(),
               rows.begin() + static_cast<std::ptrdiff_t>(header_among(rows, is_heading).value_or(0)));
  } else {
    rows.insert(rows.begin(), {{"targets"}, {"factors"}});
  }
  const auto rule_column =
      static_cast<std::size_t>(std::ranges::find_if(rows[0], is_rule_heading, &CsvCell::text) - rows[0].begin());
  for (CsvRow& row : rows) {
    if (rule_column >= row.size()) continue;
    const CsvCell rule = rejoined(source, row, rule_column);
    std::erase_if(row, [&](const CsvCell& cell) {
      return cell.span.offset > rule.span.offset && cell.span.offset < rule.span.offset + rule.span.length;
    });
    row[rule_column] = rule;
    // BoolNet allows the probability 1 after a rule, with no heading for it.
    if (row.size() == rows[0].size() + 1 && row.back().text == "1") row.pop_back();
  }
  return rows;
}

}  // namespace

bool has_rule_header(const Source& source) {
  return find_rule_header(source).has_value();
}

bool is_rule_table(const Source& source) {
  if (is_named_as_table(source)) return true;
  if (const auto header = find_rule_header(source)) return !header->is_boolnets;
  // Without a header, only the separator can tell.
  Scanner in(source);
  if (!in.next_statement()) return false;
  const std::string_view line = in.rest().substr(0, in.rest().find('\n'));
  const std::size_t separator = line.find_first_of(",;\t", line.starts_with('"') ? line.find('"', 1) : 0);
  return separator != std::string_view::npos && line[separator] != ',' &&
         !trim(line.substr(separator)).starts_with(',');
}

void read_rule_table(const Source& source, NetworkBuilder& builder) {
  const Table table(source, rule_rows(source));
  const auto column_with = [&](bool (*is_heading)(std::string_view)) {
    const auto found = std::ranges::find_if(table.headings(), is_heading, &CsvCell::text);
    if (found == table.headings().end())
      source.fail(table.headings()[0].span, "expected a column of targets and a column of rules");
    return found - table.headings().begin();
  };
  const auto targets = column_with(is_target_heading);
  const auto rules = column_with(is_rule_heading);
  const std::optional<std::size_t> probabilities = table.find({"probabilities", "probability"});
  const bool has_node_named_na =
      std::ranges::any_of(table.rows(), [&](const CsvRow& row) { return row.begin()[targets].text == "NA"; });
  for (const CsvRow& row : table.rows()) {
    const CsvCell& name = row.begin()[targets];
    if (name.text.empty()) source.fail(name.span, "this rule has no target");
    const rs::EntityId target = builder.node(name.text, name.span);
    // A node whose cell is left empty is an input. R writes such a cell as NA.
    if (row.begin()[rules].text.empty() || (row.begin()[rules].text == "NA" && !has_node_named_na)) continue;
    Scanner in = table.scan(row.begin()[rules]);
    read_rule(in, builder, target, RuleDialect::BoolNet);
    in.expect_end();
    if (!probabilities || row[*probabilities].text.empty()) continue;
    Scanner probability = table.scan(row[*probabilities]);
    read_certain_probability(probability);
  }
}

void read_certain_probability(Scanner& in) {
  const std::size_t start = in.offset();
  if (in.real("a probability") == 1) return;
  in.place_from(start).fail("this is a probabilistic network, which has no single next state",
                            "keep one rule for each node");
}

}  // namespace microtome::boolean
