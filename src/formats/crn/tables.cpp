#include "formats/crn/tables.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "formats/crn/crn_reader.hpp"
#include "support/csv.hpp"
#include "support/suggest.hpp"
#include "support/text.hpp"

namespace microtome::formats {
namespace {

/// A CSV table whose first row names its columns.
class HeadedTable {
 public:
  explicit HeadedTable(const Source& source) : source_(source), rows_(read_csv(source)) {
    if (rows_.size() < 2) {
      throw InputError(
          Diagnostic{.message = "this table needs a row of headings and a row below it", .file = source.name()});
    }
    for (const CsvRow& row : rows()) {
      if (row.size() == headings().size()) continue;
      source.fail(row.back().span, fmt::format("this row has {}, and the first has {}",
                                               counted(row.size(), "cell"), headings().size()));
    }
  }

  const CsvRow& headings() const { return rows_[0]; }
  std::span<const CsvRow> rows() const { return std::span(rows_).subspan(1); }

  std::optional<std::size_t> find(const std::vector<std::string>& names) const {
    std::optional<std::size_t> found;
    for (std::size_t i = 0; i < headings().size(); ++i) {
      if (std::ranges::count(names, headings()[i].text) == 0) continue;
      if (found) source_.fail(headings()[i].span, fmt::format("there are two columns for '{}'", names[0]));
      found = i;
    }
    return found;
  }

  std::size_t require(const std::vector<std::string>& names) const {
    if (const auto column = find(names)) return *column;
    const auto present = texts_of(headings(), [](const CsvCell& cell) { return cell.text; });
    source_.fail(headings()[0].span, fmt::format("this table has no column '{}'", names[0]),
                 "its columns are " + prose_list(present, "and", 12));
  }

  /// A scanner on the text of a cell, inside any quotes.
  Scanner scan(const CsvCell& cell) const {
    const std::size_t at = source_.text().substr(cell.span.offset, cell.span.length).find(cell.text);
    return {source_, at == std::string_view::npos ? cell.span : Span{cell.span.offset + at, cell.text.size()}, {}};
  }

  double count_in(const CsvCell& cell) const {
    if (cell.text.empty()) source_.fail(cell.span, "this cell has no number of molecules");
    Scanner in = scan(cell);
    const double count = read_count(in);
    in.expect_end();
    return count;
  }

 private:
  const Source& source_;
  std::vector<CsvRow> rows_;
};

std::string test_named_in(const Source& source, const CsvCell& cell, const crn::Suite& suite) {
  const auto names = texts_of(suite.tests, [](const crn::Test& test) { return test.name; });
  if (std::ranges::count(names, cell.text) > 0) return cell.text;
  for (std::size_t i = 0; i < names.size(); ++i) {
    if (cell.text == std::to_string(i + 1)) return names[i];
  }
  if (cell.text.empty() || cell.text == "all" || cell.text == "base") return {};
  const std::string near = did_you_mean(cell.text, names);
  source.fail(cell.span, fmt::format("the suite has no test '{}'", cell.text),
              near.empty() ? "give a test's name or number, or nothing for all; --where picks rows" : near);
}

crn::Reaction read_replacement(Scanner in, const crn::Network& network, const crn::Reaction& old) {
  const auto species = [&](Scanner& at) { return read_known_species(at, network); };
  crn::Complex reactants = read_complex(in, crn::most_reactant_copies, species);
  in.expect("->");
  crn::Complex products = read_complex(in, crn::most_product_copies, species);
  crn::Reaction made = crn::rewritten(network, old, std::move(reactants), std::move(products));
  if (in.accept("@")) {
    made.rate = in.real("a rate constant");
    made.law.reset();
  }
  in.expect_end();
  return made;
}

}  // namespace

std::vector<crn::Candidate> read_case_table(const Source& source, const crn::Suite& suite,
                                            const std::optional<RowFilter>& filter, Warnings& warnings) {
  const HeadedTable table(source);
  std::vector<std::size_t> inputs;
  std::vector<std::optional<std::size_t>> follow_ups;
  for (const crn::SpeciesId input : suite.inputs) {
    const std::string& name = suite.network.species[input].name;
    inputs.push_back(table.require({name}));
    follow_ups.push_back(table.find({name + "'", name + "_follow"}));
  }
  for (const CsvCell& heading : table.headings()) {
    const auto id = suite.network.find(heading.text);
    if (!id || std::ranges::count(suite.inputs, *id) > 0) continue;
    warnings.push_back(
        source.diagnose(heading.span, fmt::format("'{}' is not an input, so its column is not read", heading.text),
                        "list it after 'inputs' in the suite"));
  }
  const auto test = table.find({"test"});
  const auto frame = table.find({"frame"});
  const std::size_t filtered = filter ? table.require({filter->column}) : 0;

  std::vector<crn::Candidate> candidates;
  for (const CsvRow& row : table.rows()) {
    if (filter && row[filtered].text != filter->value) continue;
    crn::Candidate& candidate = candidates.emplace_back();
    if (test) candidate.test = test_named_in(source, row[*test], suite);
    if (frame) candidate.base.frame = row[*frame].text;
    for (std::size_t i = 0; i < inputs.size(); ++i) {
      candidate.base.inputs.push_back(table.count_in(row[inputs[i]]));
      const bool given = follow_ups[i] && !row[*follow_ups[i]].text.empty();
      candidate.follow_up.push_back(given ? std::optional(table.count_in(row[*follow_ups[i]])) : std::nullopt);
    }
  }
  if (candidates.empty()) {
    source.fail(table.headings()[filtered].span, fmt::format("no row has '{}' in this column", filter->value));
  }
  return candidates;
}

std::vector<crn::Mutant> read_mutant_table(const Source& source, const crn::Network& network) {
  const HeadedTable table(source);
  const std::size_t name = table.require({"name", "model"});
  const std::size_t operation = table.require({"operation"});
  const std::size_t reaction = table.require({"reaction", "reaction_no"});
  const std::size_t made = table.require({"new"});

  std::vector<crn::Mutant> mutants;
  std::set<std::string> names;
  for (const CsvRow& row : table.rows()) {
    const std::string& verb = row[operation].text;
    if (verb == "original") continue;
    if (verb != "add" && verb != "remove" && verb != "change") {
      source.fail(row[operation].span, fmt::format("expected 'add', 'remove' or 'change', found '{}'", verb));
    }
    if (row[name].text.empty() || !names.insert(row[name].text).second)
      source.fail(row[name].span, "each mutant needs a name of its own");
    if (mutants.size() == crn::most_mutants)
      source.fail(row[name].span, fmt::format("the limit is {} mutants", grouped(crn::most_mutants)));
    crn::Mutant& mutant = mutants.emplace_back(crn::Mutant{row[name].text});
    if (verb != "add") {
      Scanner in = table.scan(row[reaction]);
      const std::uint64_t number = in.integer("the number of a reaction");
      in.expect_end();
      if (number == 0 || number > network.reactions.size()) {
        source.fail(row[reaction].span,
                    fmt::format("the reactions are numbered from 1 to {}", network.reactions.size()));
      }
      mutant.reaction = number - 1;
    }
    if (verb == "remove") continue;
    mutant.replacement = read_replacement(table.scan(row[made]), network,
                                          mutant.reaction ? network.reactions[*mutant.reaction] : crn::Reaction());
  }
  if (mutants.empty()) source.fail(table.headings()[0].span, "this table has no mutants");
  return mutants;
}

}  // namespace microtome::formats
