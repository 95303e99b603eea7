#include "rs/commands/reports/changes.hpp"

#include <array>
#include <ranges>

#include "crn/suite/statistics.hpp"
#include "rs/commands/reports/explanation.hpp"
#include "rs/model/names.hpp"
#include "support/csv.hpp"
#include "support/text.hpp"

namespace microtome::rs {
namespace {

constexpr std::array<std::string_view, 4> change_keys{"knockout", "force", "withhold", "supply"};
constexpr std::array<std::string_view, 4> change_verbs{"knock out", "force", "withhold", "supply"};

std::vector<EntityId> changed_so(const Changes& changes, std::size_t kind) {
  std::vector<EntityId> entities;
  for (const Change& change : changes) {
    if (static_cast<std::size_t>(change.kind) == kind) entities.push_back(change.entity);
  }
  return entities;
}

std::vector<std::string> names_changed_so(const Model& model, const Changes& changes, std::size_t kind) {
  auto names = texts_of(changed_so(changes, kind), [&](EntityId entity) { return model.entities[entity]; });
  std::ranges::sort(names);
  return names;
}

/// "knock out a and b, force c".
std::string changes_text(const Model& model, const Changes& changes) {
  std::vector<std::string> parts;
  for (std::size_t kind = 0; kind < change_verbs.size(); ++kind) {
    const auto names = shown_names(model, changed_so(changes, kind));
    if (!names.empty()) parts.push_back(fmt::format("{} {}", change_verbs[kind], prose_list(names)));
  }
  return parts.empty() ? "no change" : join(parts);
}

void write_changes(JsonWriter& json, const Model& model, const Changes& changes) {
  for (std::size_t kind = 0; kind < change_keys.size(); ++kind) {
    const auto names = names_changed_so(model, changes, kind);
    if (kind == 0 || !names.empty()) json.key(change_keys[kind]).values(names);
  }
}

std::array<double, 3> rate_and_interval(const Tally& tally) {
  constexpr double confidence = 0.95;
  const auto [low, high] = crn::confidence_interval(tally.hits, tally.runs, confidence);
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
  const bool is_monitor = logic::logic_of(screen.setting.goal) == logic::Logic::Shml;
  const std::string event = fmt::format("'{}' {}", goal, is_monitor ? "is violated" : "holds");
  const std::string bound =
      screen.setting.steps == UINT64_MAX ? "" : " within " + counted(screen.setting.steps, "step");
  return screen.runs > 1 ? fmt::format("How often {}{}, in {} with 95% intervals", event, bound,
                                       counted(screen.runs, "random run"))
                         : fmt::format("The first step at which {}{}", event, bound);
}

/// How many sets prevent the goal or bring it about, and which single changes account for them.
std::string screen_summary(const Model& model, const ScreenResult& result, const std::string& goal) {
  constexpr std::size_t most_singles = 12;
  const auto& [screen, tallies, findings] = result;
  if (screen.rows.size() == 1) return {};
  const std::size_t count = findings.reversing;
  const bool is_plural = count > 1;
  const std::string_view verb =
      tallies[0].hits > 0 ? (is_plural ? "prevent" : "prevents") : (is_plural ? "bring about" : "brings about");
  const bool is_monitor = logic::logic_of(screen.setting.goal) == logic::Logic::Shml;
  std::string text =
      fmt::format("Of {}, {} {} {}'{}'{}.",
                  counted(screen.rows.size() - screen.first_asked, "set of changes", "sets of changes"),
                  count == 0 ? "none" : grouped(count), verb, is_monitor ? "the violation of " : "", goal,
                  screen.runs > 1 ? (tallies[0].hits > 0 ? " in every run" : " in some run") : "");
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

void write_screen_text(Terminal& out, const Model& model, const ScreenResult& result, const ScreenStyle& style) {
  const auto& [screen, tallies, findings] = result;
  const auto row_cells = [&](std::size_t row) {
    return std::vector{tally_text(result.tallies[row], result.tallies[0]),
                       changes_text(model, result.screen.rows[row])};
  };
  const auto write_rows = [&](const std::vector<std::vector<std::string>>& rows, std::size_t found) {
    out.table(rows);
    if (found > style.top) out.line("  and {} more; --top shows them", grouped(found - style.top));
  };
  write_setting(out, model);
  out.wrapped("", out.paint(Tone::Strong, screen_question(screen, style.goal)));
  std::vector<std::vector<std::string>> rows{row_cells(0)};
  for (const std::size_t row : findings.ranked | std::views::take(style.top)) rows.push_back(row_cells(row));
  write_rows(rows, findings.ranked.size());
  if (!findings.undoing.empty()) {
    out.line();
    out.line("{}", out.paint(Tone::Strong, "Sets in which one change undoes the effect of another"));
    rows.clear();
    for (const auto& [row, part] : findings.undoing | std::views::take(style.top)) {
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
  out.wrapped("", screen_summary(model, result, style.goal));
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
  std::vector<std::string> cells(change_keys.begin(), change_keys.end());
  cells.emplace_back("first");
  if (screen.runs > 1) cells.insert(cells.end(), {"runs", "hits", "rate", "low", "high"});
  write_csv_row(out, cells);
  for (std::size_t row = screen.first_asked; row < screen.rows.size(); ++row) {
    const Tally& tally = tallies[row];
    cells.clear();
    for (std::size_t kind = 0; kind < change_keys.size(); ++kind)
      cells.push_back(csv_text(join(names_changed_so(model, screen.rows[row], kind), " ")));
    cells.push_back(tally.first ? std::to_string(*tally.first) : "");
    if (screen.runs > 1) {
      cells.insert(cells.end(), {std::to_string(tally.runs), std::to_string(tally.hits)});
      for (const double figure : rate_and_interval(tally)) cells.push_back(fmt::format("{:.6g}", figure));
    }
    write_csv_row(out, cells);
  }
}

std::string chain_text(const Model& model, const std::vector<Mark>& chain) {
  std::vector<std::string> links;
  for (std::size_t i = 0; i < chain.size(); ++i) {
    const Mark& link = chain[i];
    while (i + 1 < chain.size() && chain[i + 1].fact == link.fact) ++i;
    const std::string steps =
        chain[i].step == link.step ? std::to_string(link.step) : fmt::format("{} to {}", link.step, chain[i].step);
    links.push_back(Terminal::unbroken(
        fmt::format("{}{} ({})", link.fact.present ? "" : "no ", shown_amount(model, link.fact.amount()), steps)));
  }
  return join(links, " -> ");
}

std::string intervention_summary(const InterventionQuery& query, const Interventions& outcome,
                                 const std::string& goal) {
  const std::string scope = query.on_all_runs ? "on every run"
                            : query.steps == UINT64_MAX
                                ? "on this run"
                                : fmt::format("in the first {} of this run", counted(query.steps, "step"));
  if (outcome.needless)
    return fmt::format("No change is needed: '{}' {} {}.", goal, query.prevents ? "never holds" : "comes to hold",
                       scope);
  const std::string effect = fmt::format("{} '{}' {}", query.prevents ? "prevent" : "bring about", goal, scope);
  if (outcome.found.empty())
    return fmt::format(
        "No set of up to {} can {}.{}", counted(outcome.tried_up_to, "change"), effect,
        query.spares_goal ? " The goal's own entities were left alone; --allow-goal changes them too." : "");
  return fmt::format("{} to {}:", counted(outcome.found.size(), "smallest way"), effect);
}

}  // namespace

std::string random_start_note(const ScreenResult& result) {
  if (!result.screen.setting.random_starts) return {};
  return fmt::format(
      "A run counts if it meets the goal at any step, the random start included: with no change, {:.1f}% do "
      "so at step 0, by chance. These figures say nothing of the long run; 'microtome attractors' does.",
      100.0 * static_cast<double>(result.findings.met_at_start) / static_cast<double>(result.screen.runs));
}

Report screen_report(const Model& model, const ScreenResult& result, const ScreenStyle& style) {
  const Screen& screen = result.screen;
  const std::vector<Tally>& tallies = result.tallies;
  Report report{.view = "screen"};
  report.text = [&, style](Terminal& out) { write_screen_text(out, model, result, style); };
  report.csv = [&](std::ostream& out) { write_screen_csv(out, model, screen, tallies); };
  report.json = [&, style](JsonWriter& json) {
    const auto write_row = [&](std::size_t row) {
      write_changes(json, model, screen.rows[row]);
      json.key("first").value(tallies[row].first);
      if (screen.runs == 1) return;
      const std::array figures = rate_and_interval(tallies[row]);
      json.key("hits").value(tallies[row].hits);
      json.key("rate").value(figures[0]);
      json.key("interval").values(std::span(figures).subspan(1));
    };
    json.key("question").value(screen_question(screen, style.goal));
    json.key("summary").value(screen_summary(model, result, style.goal));
    json.key("runs").value(screen.runs);
    if (screen.setting.random_starts) {
      json.key("note").value(random_start_note(result));
      json.key("met_at_start").value(result.findings.met_at_start);
    }
    json.key("ranked").objects(result.findings.ranked, write_row);
    json.key("undoing").objects(result.findings.undoing, [&](const auto& rows) {
      write_row(rows.first);
      json.key("undoes").object([&] { write_row(rows.second); });
    });
    json.key("baseline").object([&] { write_row(0); });
    json.key("results").objects(std::views::iota(screen.first_asked, screen.rows.size()), write_row);
    json.key("smaller").objects(std::views::iota(std::size_t{1}, std::max<std::size_t>(screen.first_asked, 1)),
                                write_row);
  };
  return report;
}

Report intervention_report(const Model& model, const InterventionQuery& query, const Interventions& outcome,
                           const std::string& goal) {
  const std::string summary = intervention_summary(query, outcome, goal);
  Report report{.view = "intervene"};
  report.text = [&, summary](Terminal& out) {
    write_setting(out, model);
    out.wrapped("", out.paint(Tone::Strong, summary));
    for (const auto& [changes, chain, proof] : outcome.found) {
      out.line();
      out.wrapped("  ", out.paint(Tone::Good, changes_text(model, changes)));
      if (!chain.empty()) out.wrapped("    how, by step: ", chain_text(model, chain));
      if (!proof.empty()) out.wrapped("    proved by:    ", proof);
    }
    if (!outcome.limit.empty()) out.wrapped("Incomplete: ", outcome.limit);
  };
  report.json = [&, summary](JsonWriter& json) {
    json.key("summary").value(summary);
    json.key("complete").value(outcome.limit.empty());
    json.key("needless").value(outcome.needless);
    json.key("interventions").objects(outcome.found, [&](const Intervention& found) {
      write_changes(json, model, found.changes);
      write_marks(json.key("reason"), model, found.chain);
      if (query.on_all_runs) json.key("proof").value(found.proof);
    });
  };
  return report;
}

}  // namespace microtome::rs
