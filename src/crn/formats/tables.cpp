#include "crn/formats/tables.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "crn/formats/crn_reader.hpp"
#include "support/suggest.hpp"
#include "support/table.hpp"
#include "support/text.hpp"

namespace microtome::crn {
namespace {

double count_in(const Source& source, const CsvCell& cell) {
  if (cell.text.empty()) source.fail(cell.span, "this cell has no number of molecules");
  Scanner in = scan_cell(source, cell);
  const double count = read_count(in);
  in.expect_end();
  return count;
}

/// The column of a species or of its follow-up. A heading in another letter case counts, unless it is the name of
/// another species.
std::optional<std::size_t> species_column(const Table& table, const Network& network, const std::string& species,
                                          const std::vector<std::string>& endings) {
  const auto names = texts_of(endings, [&](const std::string& ending) { return species + ending; });
  const std::optional<std::size_t> column = table.find(names);
  if (!column) return std::nullopt;
  const std::string stem = table.headings()[*column].text.substr(0, species.size());
  return stem == species || !network.find(stem) ? column : std::nullopt;
}

std::string test_named_in(const Source& source, const CsvCell& cell, const Suite& suite) {
  const auto names = texts_of(suite.tests, [](const Test& test) { return test.name; });
  if (const auto named = find_in_any_case(names, cell.text)) return names[*named];
  for (std::size_t i = 0; i < names.size(); ++i) {
    if (cell.text == std::to_string(i + 1)) return names[i];
  }
  if (cell.text.empty() || lower_case(cell.text) == "all" || lower_case(cell.text) == "base") return {};
  const std::string near = did_you_mean(cell.text, names);
  source.fail(
      cell.span, fmt::format("the suite has no test '{}'", cell.text),
      near.empty() ? "give a test's name or number, or nothing for all; " OPTION("where") " picks rows" : near);
}

Reaction read_replacement(Scanner in, const Network& network, const Reaction& old) {
  const auto species = [&](Scanner& at) { return read_known_species(at, network); };
  Complex reactants = read_complex(in, most_reactant_copies, species);
  in.expect("->");
  Complex products = read_complex(in, most_product_copies, species);
  Reaction made = rewritten(network, old, std::move(reactants), std::move(products));
  if (in.accept("@")) {
    made.rate = in.real("a rate constant");
    made.law.reset();
  }
  in.expect_end();
  return made;
}

}  // namespace

std::vector<Candidate> read_case_table(const Source& source, const Suite& suite,
                                       const std::optional<RowFilter>& filter, Warnings& warnings) {
  const std::vector<std::string> species = suite.network.species_names();
  const Table table(source, [&](std::string_view text) { return find_in_any_case(species, text).has_value(); });
  if (table.rows().empty()) source.fail(table.headings()[0].span, "this table has no cases");
  std::vector<std::size_t> inputs;
  std::vector<std::optional<std::size_t>> follow_ups;
  for (const SpeciesId input : suite.inputs) {
    const std::string& name = suite.network.species[input].name;
    inputs.push_back(table.require({name}));
    if (!species_column(table, suite.network, name, {""})) {
      const CsvCell& heading = table.headings()[inputs.back()];
      source.fail(heading.span, fmt::format("this table has no column '{}'", name),
                  fmt::format("'{}' is another species", heading.text));
    }
    follow_ups.push_back(species_column(table, suite.network, name, {"'", "_follow"}));
  }
  for (const CsvCell& heading : table.headings()) {
    const auto id = find_in_any_case(species, heading.text);
    if (!id || std::ranges::count(suite.inputs, *id) > 0) continue;
    warnings.push_back(
        source.diagnose(heading.span, fmt::format("'{}' is not an input, so its column is not read", heading.text),
                        "list it after 'inputs' in the suite"));
  }
  const auto remark_column = [&](const std::string& name) {
    const auto column = table.find({name});
    return column && std::ranges::count(inputs, *column) == 0 ? column : std::nullopt;
  };
  const auto test = remark_column("test");
  const auto frame = remark_column("frame");
  const std::size_t filtered = filter ? table.require({filter->column}) : 0;

  std::vector<Candidate> candidates;
  for (const CsvRow& row : table.rows()) {
    if (filter && row[filtered].text != filter->value) continue;
    Candidate& candidate = candidates.emplace_back();
    if (test) candidate.test = test_named_in(source, row[*test], suite);
    if (frame) candidate.base.frame = row[*frame].text;
    for (std::size_t i = 0; i < inputs.size(); ++i) {
      candidate.base.inputs.push_back(count_in(source, row[inputs[i]]));
      const bool given = follow_ups[i] && !row[*follow_ups[i]].text.empty();
      candidate.follow_up.push_back(given ? std::optional(count_in(source, row[*follow_ups[i]])) : std::nullopt);
    }
  }
  if (candidates.empty()) {
    source.fail(table.headings()[filtered].span, fmt::format("no row has '{}' in this column", filter->value));
  }
  return candidates;
}

std::vector<Mutant> read_mutant_table(const Source& source, const Network& network) {
  const Table table(source, [](std::string_view text) { return lower_case(text) == "operation"; });
  const std::size_t name = table.require({"name", "model"});
  const std::size_t operation = table.require({"operation"});
  const std::size_t reaction = table.require({"reaction", "reaction_no"});
  const std::size_t made = table.require({"new"});

  std::vector<Mutant> mutants;
  std::set<std::string> names;
  for (const CsvRow& row : table.rows()) {
    const std::string verb = lower_case(row[operation].text);
    if (verb == "original") continue;
    if (verb != "add" && verb != "remove" && verb != "change") {
      source.fail(row[operation].span, fmt::format("expected 'add', 'remove' or 'change', found '{}'", verb));
    }
    if (row[name].text.empty() || !names.insert(row[name].text).second)
      source.fail(row[name].span, "each mutant needs a name of its own");
    if (mutants.size() == most_mutants)
      source.fail(row[name].span, fmt::format("the limit is {} mutants", grouped(most_mutants)));
    Mutant& mutant = mutants.emplace_back(Mutant{row[name].text});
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
                                          mutant.reaction ? network.reactions[*mutant.reaction] : Reaction());
  }
  if (mutants.empty()) source.fail(table.headings()[0].span, "this table has no mutants");
  return mutants;
}

}  // namespace microtome::crn
