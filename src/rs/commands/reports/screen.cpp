#include "rs/commands/reports/screen.hpp"

#include <ranges>

#include "rs/commands/reports/changes.hpp"
#include "support/csv.hpp"
#include "support/statistics.hpp"
#include "support/text.hpp"

namespace microtome::rs {
namespace {

std::array<double, 3> rate_and_interval(const Tally& tally) {
  constexpr double confidence = 0.95;
  const auto [low, high] = confidence_interval(tally.hits, tally.runs, confidence);
  return {static_cast<double>(tally.hits) / static_cast<double>(tally.runs), low, high};
}

std::string tally_text(const Tally& tally, const Tally& baseline) {
  if (tally.runs > 1) {
    const auto [rate, low, high] = rate_and_interval(tally);
    return fmt::format("{:.1f}% ({:.1f} to {:.1f})", 100 * rate, 100 * low, 100 * high);
  }
  if (!tally.first) return "never";
  if (!baseline.first || baseline.first == tally.first) return fmt::format("step {}", *tally.first);
  return *tally.first > *baseline.first
             ? fmt::format("step {} ({} later)", *tally.first, *tally.first - *baseline.first)
             : fmt::format("step {} ({} earlier)", *tally.first, *baseline.first - *tally.first);
}

std::string screen_question(const Screen& screen, const std::string& goal) {
  const bool is_monitor = screen.setting.is_monitored();
  const std::string event = fmt::format("'{}' {}", goal, is_monitor ? "is violated" : "holds");
  const std::string bound =
      screen.setting.steps == UINT64_MAX ? "" : " within " + counted(screen.setting.steps, "step");
  return screen.runs > 1 ? fmt::format("How often {}{}, in {} with 95% intervals", event, bound,
                                       counted(screen.runs, "random run"))
                         : fmt::format("The first step at which {}{}", event, bound);
}

/// How many sets prevent the goal or bring it about, and which single changes account for them.
std::string screen_summary(const ScreenReport& result) {
  constexpr std::size_t most_singles = 12;
  const Model& model = result.model;
  const Screen& screen = result.screen;
  const ScreenFindings& findings = result.findings;
  if (screen.rows.size() == 1) return {};
  if (screen.rows.size() == screen.first_asked) return "None of the sets that were asked for has been tried yet.";
  const std::size_t count = findings.reversing;
  const bool baseline_meets_goal = result.tallies[0].hits > 0;
  std::string verb = count > 1 ? "bring about" : "brings about";
  if (baseline_meets_goal) verb = count > 1 ? "prevent" : "prevents";
  std::string_view scope;
  if (screen.runs > 1) scope = baseline_meets_goal ? " in every run" : " in some run";
  std::string text =
      fmt::format("Of {}{}, {} {} {}'{}'{}.",
                  counted(screen.rows.size() - screen.first_asked, "set of changes", "sets of changes"),
                  result.untried > 0 ? " tried so far" : "", count == 0 ? "none" : grouped(count), verb,
                  screen.setting.is_monitored() ? "the violation of " : "", result.goal, scope);
  const auto is_single = [](const Changes& changes) { return changes.size() <= 1; };
  if (count == 0 || std::ranges::all_of(screen.rows, is_single)) return text;
  if (findings.reversing_by_single == 0) {
    const bool tried_singles = std::ranges::any_of(std::span(screen.rows).subspan(1), is_single);
    return tried_singles ? text + " No single change that was tried accounts for that." : text;
  }
  const auto singles =
      texts_of(findings.reversing_singles, [&](std::size_t row) { return changes_text(model, screen.rows[row]); });
  const std::size_t others = count - findings.reversing_by_single;
  text += fmt::format(" In {} of these, one change does so alone: {}.",
                      others == 0 ? "each" : grouped(findings.reversing_by_single),
                      prose_list(singles, "or", most_singles));
  // A list need not hold each change of a set alone.
  if (others > 0 && screen.first_asked == 1)
    return text + fmt::format(" No single change that was tried accounts for the other {}.", grouped(others));
  return others == 0 ? text
                     : text + fmt::format(" The other {} {} several changes together.", grouped(others),
                                          others == 1 ? "needs" : "need");
}

void write_screen_text(Terminal& out, const ScreenReport& result) {
  const Model& model = result.model;
  const Screen& screen = result.screen;
  const ScreenFindings& findings = result.findings;
  const auto row_cells = [&](std::size_t row) {
    return std::vector{tally_text(result.tallies[row], result.tallies[0]),
                       changes_text(model, result.screen.rows[row])};
  };
  const auto write_rows = [&](const std::vector<std::vector<std::string>>& rows, std::size_t found) {
    out.table(rows);
    if (found > result.top) out.line("  and {} more; " OPTION("top") " shows them", grouped(found - result.top));
  };
  out.wrapped("", out.paint(Tone::Strong, screen_question(screen, result.goal)));
  std::vector<std::vector<std::string>> rows{row_cells(0)};
  for (const std::size_t row : findings.ranked | std::views::take(result.top)) rows.push_back(row_cells(row));
  write_rows(rows, findings.ranked.size());
  if (!findings.undoing.empty()) {
    out.line();
    out.line("{}", out.paint(Tone::Strong, "Sets in which one change undoes the effect of another"));
    rows.clear();
    for (const auto& [row, part] : findings.undoing | std::views::take(result.top)) {
      const std::vector<std::string> alone = row_cells(part);
      rows.emplace_back(row_cells(row)).push_back(fmt::format("({} alone: {})", alone[1], alone[0]));
    }
    write_rows(rows, findings.undoing.size());
  }
  if (const std::string note = random_start_note(result); !note.empty()) {
    out.line();
    out.wrapped("", note);
  }
  if (screen.rows.size() == 1) return;
  out.line();
  out.wrapped("", screen_summary(result));
  const std::size_t unlisted = screen.rows.size() - 1 - findings.ranked.size() - findings.undoing.size();
  if (unlisted == 0) return;
  const bool has_larger_sets =
      std::ranges::any_of(screen.rows, [](const Changes& changes) { return changes.size() > 1; });
  out.wrapped(
      "", fmt::format("Tried {}{}. Not listed: {} that {}.",
                      counted(screen.rows.size() - 1, "set of changes", "sets of changes"),
                      screen.first_asked > 1 ? ", the smaller ones included" : "", grouped(unlisted),
                      has_larger_sets ? "did nothing, or nothing more than a part of them does" : "did nothing"));
}

void write_screen_csv(std::ostream& out, const Model& model, const Screen& screen,
                      const std::vector<Tally>& tallies) {
  std::vector<std::string> cells = texts_of(change_words, [](const ChangeWords& words) { return words.key; });
  cells.emplace_back("first");
  if (screen.runs > 1) cells.insert(cells.end(), {"runs", "hits", "rate", "low", "high"});
  write_csv_row(out, cells);
  for (std::size_t row = screen.first_asked; row < screen.rows.size(); ++row) {
    const Tally& tally = tallies[row];
    cells.clear();
    for (const ChangeWords& words : change_words)
      cells.push_back(csv_text(join(names_changed_so(model, screen.rows[row], words.kind), " ")));
    cells.push_back(tally.first ? std::to_string(*tally.first) : "");
    if (screen.runs > 1) {
      cells.insert(cells.end(), {std::to_string(tally.runs), std::to_string(tally.hits)});
      for (const double figure : rate_and_interval(tally)) cells.push_back(fmt::format("{:.6g}", figure));
    }
    write_csv_row(out, cells);
  }
}

}  // namespace

std::string random_start_note(const ScreenReport& result) {
  if (!result.screen.setting.random_starts) return {};
  return fmt::format(
      "A run counts if it meets the goal at any step, the random start included: with no change, {:.1f}% do "
      "so at step 0, by chance. These figures say nothing of the long run; 'microtome attractors' does.",
      100.0 * static_cast<double>(result.findings.met_at_start) / static_cast<double>(result.screen.runs));
}

void ScreenReport::write_text(Terminal& out) const {
  write_screen_text(out, *this);
  if (untried > 0) out.line("Not tried yet: {}.", counted(untried, "set of changes", "sets of changes"));
}

void ScreenReport::write_csv(const Destination& to) const {
  write_screen_csv(to.stream, model, screen, tallies);
}

void ScreenReport::write_json(JsonWriter& json) const {
  const auto write_row = [&](std::size_t row) {
    write_changes(json, model, screen.rows[row]);
    json.key("first").value(tallies[row].first);
    if (screen.runs == 1) return;
    const std::array figures = rate_and_interval(tallies[row]);
    json.key("hits").value(tallies[row].hits);
    json.key("rate").value(figures[0]);
    json.key("interval").values(std::span(figures).subspan(1));
  };
  json.key("question").value(screen_question(screen, goal));
  json.key("summary").value(screen_summary(*this));
  json.key("runs").value(screen.runs);
  json.key("untried").value(untried);
  if (screen.setting.random_starts) {
    json.key("note").value(random_start_note(*this));
    json.key("met_at_start").value(findings.met_at_start);
  }
  json.key("ranked").objects(findings.ranked, write_row);
  json.key("undoing").objects(findings.undoing, [&](const auto& rows) {
    write_row(rows.first);
    json.key("undoes").object([&] { write_row(rows.second); });
  });
  json.key("baseline").object([&] { write_row(0); });
  json.key("results").objects(std::views::iota(screen.first_asked, screen.rows.size()), write_row);
  json.key("smaller").objects(std::views::iota(std::size_t{1}, std::max<std::size_t>(screen.first_asked, 1)),
                              write_row);
}

}  // namespace microtome::rs
