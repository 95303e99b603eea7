#include "boolean/commands/reports/cases.hpp"

#include <sstream>

#include "boolean/commands/reports/levels.hpp"
#include "output/junit.hpp"
#include "rs/commands/reports/check_words.hpp"
#include "rs/commands/reports/explanation.hpp"
#include "rs/model/names.hpp"
#include "support/csv.hpp"
#include "support/text.hpp"

namespace microtome::boolean {
namespace {

/// The causes that an experimenter set, and those that decide the outcome.
std::string root_causes_text(const rs::Model& model, const rs::Leads& leads) {
  constexpr std::size_t most_causes = 5;
  const bool has_decisive = std::ranges::any_of(leads.causes, &rs::RootCause::decisive);
  std::vector<std::string> causes;
  std::vector<rs::RootCause> ordered = leads.causes;
  std::ranges::stable_partition(ordered, [](const rs::RootCause& cause) { return cause.fact.present; });
  for (const rs::RootCause& cause : ordered) {
    const bool is_usual = !cause.fact.present && cause.where == rs::Where::Result;
    if (cause.where == rs::Where::Held || (!is_usual && (cause.decisive || !has_decisive)))
      causes.push_back(rs::shown_amount(model, cause.fact.amount()) + " " + rs::circumstance(model, cause));
  }
  causes.resize(std::min(causes.size(), most_causes));
  return join(causes, "; ");
}

/// From the marked fact back through the first reason that the explanation has for each fact.
std::string run_chain_text(const rs::Model& model, const rs::Explanation& why) {
  constexpr std::size_t most_links = 12;
  std::vector<rs::Fact> chain{why.marks.back().fact};
  std::vector<rs::ReasonId> reasons;
  for (rs::Step step = why.marks.back().step; step-- > 0 && chain.size() < most_links;) {
    why.layers.load(step, reasons);
    const auto reason = std::ranges::find_if(
        reasons, [&](rs::ReasonId id) { return why.reasons[id].effect.implies(chain.back()); });
    if (reason == reasons.end() || why.reasons[*reason].conditions.empty()) continue;
    const rs::Fact cause = std::ranges::max(why.reasons[*reason].conditions, {}, [&](const rs::Fact& fact) {
      return std::pair(fact.present, fact != chain.back());
    });
    if (cause != chain.back()) chain.push_back(cause);
  }
  std::ranges::reverse(chain);
  const auto text_of = [&](const rs::Fact& fact) {
    return Terminal::unbroken((fact.present ? "" : "no ") + rs::shown_amount(model, fact.amount()));
  };
  return chain.size() < 2 ? ""
                          : (chain.size() == most_links ? "... -> " : "") + join(texts_of(chain, text_of), " -> ");
}

}  // namespace

LabelledLines lines_of(const Mismatch& mismatch, const Budget& budget) {
  const rs::Model& model = mismatch.model;
  if (mismatch.mechanism) return lines_of(model, *mismatch.mechanism);
  if (mismatch.oscillation) return lines_of(model, *mismatch.oscillation);
  if (!mismatch.run) return {{"note", "no trap space keeps it so; it comes of the timing of the updates"}};
  LabelledLines lines;
  const RunAgainst& run = *mismatch.run;
  if (run.witness && model.contexts.has_choices())
    lines.emplace_back("under", abbreviate(rs::witness_process(model, *run.witness), 200));
  if (!run.why) return lines;
  lines.emplace_back("seen", rs::headline_of(model, *run.why));
  lines.emplace_back("given", root_causes_text(model, rs::find_leads(model, run.trace, *run.why, budget)));
  lines.emplace_back("chain", run_chain_text(model, *run.why));
  std::erase_if(lines, [](const auto& line) { return line.second.empty(); });
  return lines;
}

bool CasesReport::disagrees(const Row& row, std::size_t index) const {
  if (row.passes) return false;
  const std::vector<int>& levels = row.levels[index];
  return std::ranges::count(levels, row.asked.observed[index].level) == 0 || (!some && levels.size() > 1);
}

std::string CasesReport::summary() const {
  const auto passing = static_cast<std::size_t>(std::ranges::count(rows, true, &Row::passes));
  std::size_t observations = 0;
  std::size_t wrong = 0;
  for (const Row& row : rows) {
    for (std::size_t i = 0; i < row.asked.observed.size(); ++i, ++observations) wrong += disagrees(row, i) ? 1 : 0;
  }
  const std::string verdicts = rows.size() == 1
                                   ? (passing == 1 ? "The row passes" : "The row fails")
                                   : fmt::format("{} of {} rows {}", grouped(passing), grouped(rows.size()),
                                                 passing == 1 ? "passes" : "pass");
  return fmt::format("{}. The model agrees with {} of {}.{}", verdicts, grouped(observations - wrong),
                     counted(observations, "observation"),
                     untried > 0 ? fmt::format(" Not tried yet: {}.", counted(untried, "row")) : "");
}

std::vector<std::string> CasesReport::readouts(bool only_disagreeing) const {
  std::vector<std::string> names;
  for (const Row& row : rows) {
    for (std::size_t i = 0; i < row.asked.observed.size(); ++i) {
      const std::string& name = row.asked.observed[i].readout.name;
      if ((!only_disagreeing || disagrees(row, i)) && std::ranges::count(names, name) == 0) names.push_back(name);
    }
  }
  return names;
}

void CasesReport::write_grid(Terminal& out) const {
  constexpr std::size_t most_columns = 10;
  constexpr std::size_t most_rows_in_full = 60;
  const std::size_t all_columns = readouts(false).size();
  std::vector<std::string> shown = readouts(all_columns > most_columns);
  shown.resize(std::min(shown.size(), most_columns));
  const bool has_steps = std::ranges::any_of(rows, [](const Row& row) { return row.asked.steps.has_value(); });
  std::vector<std::vector<std::string>> grid{{"row", "verdict", "condition"}};
  if (has_steps) grid[0].emplace_back("when");
  const std::size_t first_readout = grid[0].size();
  grid[0].insert(grid[0].end(), shown.begin(), shown.end());
  for (std::string& heading : grid[0]) heading = out.paint(Tone::Strong, heading);
  for (const Row& row : rows) {
    if (rows.size() > most_rows_in_full && (row.passes || grid.size() > most_rows_in_full)) continue;
    std::vector<std::string>& cells =
        grid.emplace_back(std::vector{std::to_string(row.asked.row),
                                      out.paint(row.passes ? Tone::Good : Tone::Bad, row.passes ? "pass" : "FAIL"),
                                      abbreviate(case_text(model, row.asked))});
    if (has_steps) cells.push_back(steps_text(row.asked));
    cells.resize(grid[0].size());
    for (std::size_t i = 0; i < row.asked.observed.size(); ++i) {
      const Observation& one = row.asked.observed[i];
      const auto column = static_cast<std::size_t>(std::ranges::find(shown, one.readout.name) - shown.begin());
      if (column == shown.size()) continue;
      cells[first_readout + column] = disagrees(row, i)
                                          ? out.paint(Tone::Bad, fmt::format("{}, model {}", level_text(one.level),
                                                                             possible_levels_text(row.levels[i])))
                                          : level_text(one.level);
    }
  }
  if (grid.size() > 1) out.table(grid, "");
  if (shown.size() < all_columns || grid.size() <= rows.size())
    out.line("A large table shows only where the model disagrees; " OPTION("csv") " and " OPTION(
        "html") " have it all.");
}

void CasesReport::write_accounts(Terminal& out, const Row& row) const {
  if (row.accounts.empty()) out.line("  Each observation fits some attractor or run, but none fits them all.");
  for (const Account& account : row.accounts) {
    out.wrapped("  ", account.headline);
    write_lines(out, account.lines, "    ");
  }
}

void CasesReport::write_text(Terminal& out) const {
  write_grid(out);
  std::size_t failing = 0;
  for (const Row& row : rows) {
    if (row.passes || failing++ >= top) continue;
    out.line();
    out.line("{}", out.paint(Tone::Strong, fmt::format("Row {}: {}", row.asked.row, case_text(model, row.asked))));
    write_accounts(out, row);
  }
  out.line();
  if (failing > top)
    out.line("{} not explained here; " OPTION("top") " shows more.",
             counted(failing - top, "failing row is", "failing rows are"));
  out.line("{}", out.paint(Tone::Strong, summary()));
}

void CasesReport::write_json(JsonWriter& json) const {
  json.key("summary").value(summary());
  json.key("readouts").values(readouts(false));
  json.key("untried").value(untried);
  json.key("cases").objects(rows, [&](const Row& row) {
    json.key("row").value(row.asked.row);
    json.key("verdict").value(row.passes ? "pass" : "fail");
    json.key("condition").value(case_text(model, row.asked));
    json.key("when").value(steps_text(row.asked));
    std::size_t index = 0;
    json.key("observations").objects(row.asked.observed, [&](const Observation& one) {
      json.key("readout").value(one.readout.name);
      write_level(json.key("observed"), one.level);
      json.key("agrees").value(!disagrees(row, index));
      if (!row.passes)
        json.key("model").array([&] {
          for (const int level : row.levels[index]) write_level(json, level);
        });
      ++index;
    });
    json.key("explanations").objects(row.accounts, [&](const Account& account) {
      json.key("readout").value(account.readout);
      json.key("summary").value(account.headline);
      write_lines_json(json, account.lines);
    });
  });
}

void CasesReport::write_csv(const Destination& to) const {
  to.stream << "row,condition,verdict,readout,observed,model,agrees\n";
  for (const Row& row : rows) {
    for (std::size_t i = 0; i < row.asked.observed.size(); ++i) {
      const Observation& one = row.asked.observed[i];
      write_csv_row(to.stream, std::array<std::string, 7>{
                                   std::to_string(row.asked.row), csv_text(case_text(model, row.asked)),
                                   row.passes ? "pass" : "fail", csv_text(one.readout.name), level_text(one.level),
                                   !row.passes ? possible_levels_text(row.levels[i]) : level_text(one.level),
                                   disagrees(row, i) ? "false" : "true"});
    }
  }
}

void CasesReport::write_junit(const Destination& to) const {
  JunitSuite suite{"observations"};
  for (const Row& row : rows) {
    JunitCase& one =
        suite.cases.emplace_back(JunitCase{fmt::format("row {}: {}", row.asked.row, case_text(model, row.asked))});
    if (row.passes) continue;
    std::ostringstream details;
    Terminal plain({details, to.budget, to.spelling});
    write_accounts(plain, row);
    one = {one.name, JunitCase::State::Failed, row.accounts.empty() ? "fail" : row.accounts[0].headline,
           details.str()};
  }
  if (untried > 0)
    suite.cases.push_back({counted(untried, "further row"), JunitCase::State::Skipped, "not tried"});
  microtome::write_junit(to, "test", {&suite, 1});
}

}  // namespace microtome::boolean
