#include "crn/commands/reports/mutation_results.hpp"

#include <algorithm>

#include "crn/commands/reports/verdicts.hpp"
#include "output/junit.hpp"
#include "support/csv.hpp"
#include "support/statistics.hpp"
#include "support/text.hpp"

namespace microtome::crn {
namespace {

using MatrixRow = KillMatrix::Row;

/// The paper's letters. A failure that does not kill is in lower case.
std::string cell_mark(const Score& score, bool kills) {
  return {(kills ? ".?FDM" : ".?fdm")[static_cast<std::size_t>(score.verdict)]};
}

/// The test with the case that fails most surely, among those that kill the mutant if any does.
std::size_t strongest_test(const Suite& suite, const MatrixRow& row) {
  const auto strength = [&](const KillMatrix::Cell& cell) {
    const Test& test = suite.tests[&cell - row.cells.data()];
    return std::pair(cell.kills, failure_interval(suite, test, cell.score.most_failures).least);
  };
  return std::ranges::max_element(row.cells, {}, strength) - row.cells.begin();
}

Range score_interval(const MutationReport& mutated) {
  return confidence_interval(mutated.matrix.caught(), mutated.matrix.scored(), mutated.suite.confidence);
}

std::uint64_t all_firings(const MutationReport& mutated) {
  std::uint64_t firings = 0;
  for (const Results& results : mutated.results) firings += results.firings;
  return firings;
}

void print_matrix(Terminal& out, const MutationReport& mutated) {
  const Suite& suite = mutated.suite;
  std::vector<std::vector<std::string>> rows{{"test"}, {"original"}};
  std::vector<std::string> legend;
  for (std::size_t t = 0; t < suite.tests.size(); ++t) {
    rows[0].push_back(std::to_string(t + 1));
    rows[1].push_back(cell_mark(mutated.matrix.original[t], false));
    legend.push_back(fmt::format("{}={}", t + 1, suite.tests[t].name));
  }
  rows[0].insert(rows[0].end(), {"fate", "worst case fails"});
  for (std::string& heading : rows[0]) heading = out.paint(Tone::Strong, heading);
  for (const MatrixRow& row : mutated.matrix.rows) {
    auto& cells = rows.emplace_back(1, row.mutant.name);
    for (const auto& cell : row.cells) cells.push_back(cell_mark(cell.score, cell.kills));
    const std::size_t t = strongest_test(suite, row);
    const std::string fate(name_of(row.fate));
    cells.push_back(row.fate == Fate::Killed
                        ? out.paint(Tone::Good, fmt::format("{}, {}", fate, name_of(row.verdict)))
                        : out.paint(row.fate == Fate::Survived ? Tone::Bad : Tone::Notice, fate));
    if (row.fate != Fate::Aborted)
      cells.push_back(failures_text(suite, suite.tests[t], row.cells[t].score.most_failures));
  }
  out.table(rows, "");
  out.line();
  out.wrapped("Tests: ", join(legend));
  out.wrapped("Marks: ",
              "D each failing case always fails, F each is flaky, M some of both, . none fails, ? undecided; "
              "lower case where the original fails about as often");
}

void print_mutants(Terminal& out, const MutationReport& mutated, Fate fate, const std::string& heading) {
  std::vector<std::vector<std::string>> rows;
  for (const MatrixRow& row : mutated.matrix.rows) {
    if (row.fate == fate) rows.push_back({row.mutant.name, mutant_text(mutated.suite.network, row.mutant)});
  }
  if (rows.empty()) return;
  out.line();
  out.line("{}", out.paint(Tone::Strong, heading));
  out.table(rows);
}

void print_mutation_results(Terminal& out, const MutationReport& mutated) {
  const Suite& suite = mutated.suite;
  const KillMatrix& matrix = mutated.matrix;
  out.line("{}: {}, {}", suite.network.file, counted(matrix.rows.size(), "mutant"), settings_text(suite));
  out.line();
  print_matrix(out, mutated);
  std::vector<std::pair<std::string, std::vector<std::size_t>>> by_time;
  by_time.reserve(mutated.results.size());
  for (std::size_t i = 0; i < mutated.results.size(); ++i) {
    by_time.emplace_back(i == 0 ? "original" : matrix.rows[i - 1].mutant.name,
                         failing_by_time(suite, mutated.results[i]));
  }
  print_failing_by_time(out, suite, by_time);
  print_mutants(out, mutated, Fate::Killed, "Killed:");
  print_mutants(
      out, mutated, Fate::Aborted,
      fmt::format("Aborted, since a run passed {} or broke a law:", counted(mutated.firing_limit, "firing")));
  print_mutants(out, mutated, Fate::Equivalent, "Equivalent to the original, and not scored:");
  print_mutants(out, mutated, Fate::Survived, "Survived; no test tells these from the original:");
  out.line();
  out.line("The suite caught {} of {} ({}), with {} in all.", grouped(matrix.caught()),
           counted(matrix.scored(), "mutant"), percent_text(score_interval(mutated)),
           counted(all_firings(mutated), "firing"));
  if (mutated.untried > 0) out.line("Not tried yet: {}.", counted(mutated.untried, "mutant"));
}

void write_mutation_results(JsonWriter& json, const MutationReport& mutated) {
  const Suite& suite = mutated.suite;
  const KillMatrix& matrix = mutated.matrix;
  write_settings(json, suite);
  json.key("firings").value(all_firings(mutated));
  json.key("firing_limit").value(mutated.firing_limit);
  json.key("untried").value(mutated.untried);
  json.key("caught").value(matrix.caught());
  json.key("scored").value(matrix.scored());
  write_interval(json, score_interval(mutated));
  json.key("failing_by_time").values(failing_by_time(suite, mutated.results[0]));
  json.key("tests").objects(suite.tests, [&](const Test& test) {
    const std::size_t t = &test - suite.tests.data();
    json.key("name").value(test.name);
    json.key("kind").value(name_of(test.kind));
    json.key("text").value(test.text);
    json.key("case_count").value(mutated.plan.cases[t].size());
    write_score(json, suite, test, matrix.original[t]);
  });
  json.key("mutants").objects(matrix.rows, [&](const MatrixRow& row) {
    const std::size_t strongest = strongest_test(suite, row);
    json.key("name").value(row.mutant.name);
    json.key("change").value(mutant_text(suite.network, row.mutant));
    json.key("fate").value(name_of(row.fate));
    json.key("verdict").value(name_of(row.fate == Fate::Aborted ? TestVerdict::Undecided : row.verdict));
    write_interval(json, row.fate == Fate::Aborted ? Range{0, 1}
                                                   : failure_interval(suite, suite.tests[strongest],
                                                                      row.cells[strongest].score.most_failures));
    json.key("failing_by_time").values(failing_by_time(suite, mutated.results[&row - matrix.rows.data() + 1]));
    json.key("tests").objects(row.cells, [&](const KillMatrix::Cell& cell) {
      const std::size_t t = &cell - row.cells.data();
      json.key("kills").value(cell.kills);
      write_score(json, suite, suite.tests[t], cell.score);
      if (cell.score.most_failures > 0)
        write_inputs(json, "worst_case", suite, mutated.plan.cases[t][cell.score.worst_case]);
    });
  });
}

void write_mutation_csv(std::ostream& out, const MutationReport& mutated) {
  const Suite& suite = mutated.suite;
  write_csv_row(out, std::vector<std::string>{"mutant", "test", "cases", "always", "flaky", "verdict", "kills"});
  const auto write = [&](const std::string& name, std::size_t t, const Score& score, bool kills) {
    write_csv_row(out, std::vector<std::string>{csv_text(name), csv_text(suite.tests[t].name),
                                                std::to_string(mutated.plan.cases[t].size()),
                                                std::to_string(score.always), std::to_string(score.flaky),
                                                std::string(name_of(score.verdict)), kills ? "1" : "0"});
  };
  for (std::size_t t = 0; t < suite.tests.size(); ++t) write("original", t, mutated.matrix.original[t], false);
  for (const MatrixRow& row : mutated.matrix.rows) {
    for (std::size_t t = 0; t < row.cells.size(); ++t)
      write(row.mutant.name, t, row.cells[t].score, row.cells[t].kills);
  }
}

void write_mutation_junit(const Destination& to, const MutationReport& mutated) {
  JunitSuite mutants{"mutants"};
  for (const MatrixRow& row : mutated.matrix.rows) {
    mutants.cases.push_back({.name = row.mutant.name,
                             .state = row.fate == Fate::Survived     ? JunitCase::State::Failed
                                      : row.fate == Fate::Equivalent ? JunitCase::State::Skipped
                                                                     : JunitCase::State::Passed,
                             .message = std::string(name_of(row.fate)),
                             .details = mutant_text(mutated.suite.network, row.mutant)});
  }
  if (mutated.untried > 0)
    mutants.cases.push_back(
        {counted(mutated.untried, "further mutant"), JunitCase::State::Skipped, "not finished within the limits"});
  write_junit(to, mutated.suite.network.file, {&mutants, 1});
}

}  // namespace

void MutationReport::write_text(Terminal& out) const {
  print_mutation_results(out, *this);
}

void MutationReport::write_json(JsonWriter& json) const {
  write_mutation_results(json, *this);
}

void MutationReport::write_csv(const Destination& to) const {
  write_mutation_csv(to.stream, *this);
}

void MutationReport::write_junit(const Destination& to) const {
  write_mutation_junit(to, *this);
}

}  // namespace microtome::crn
