#include "boolean/commands/reports/screen.hpp"

#include <ranges>

#include "boolean/commands/reports/levels.hpp"
#include "rs/commands/reports/changes.hpp"
#include "support/csv.hpp"
#include "support/text.hpp"

namespace microtome::boolean {

std::string ScreenReport::question() const {
  const std::string phenotypes =
      fmt::format("phenotypes in the long run{}", has_open_inputs ? ", over all values of the open inputs" : "");
  if (!design.score) return "The " + phenotypes;
  std::string score = "The long-run mean of the score";
  if (design.update == Update::Asynchronous) {
    score += fmt::format(", in {} from time {:g} to {:g}", counted(design.sampling.runs, "run"), design.time / 2,
                         design.time);
  } else if (!design.start) {
    score += ", in " + counted(design.sampling.runs, "run");
  }
  return design.readouts.empty() ? score : score + ", and the " + phenotypes;
}

std::string ScreenReport::summary() const {
  const auto synergies =
      std::ranges::count_if(rows, [](const ScreenRow& row) { return row.synergy.value_or(0) != 0; });
  const bool has_sets = std::ranges::any_of(rows, [](const ScreenRow& row) { return row.synergy.has_value(); });
  return fmt::format("Of {}, {} an effect that no smaller set has.{}",
                     counted(rows.size() - 1, "set of changes", "sets of changes"),
                     counted(ranked.size(), "has", "have"),
                     has_sets ? fmt::format(" {} beyond all of their parts, by the synergy that is shown.",
                                            counted(synergies, "scores", "score"))
                              : "");
}

std::string ScreenReport::phenotypes_text(const Outcome& outcome) const {
  return join(texts_of(outcome.phenotypes,
                       [&](const Phenotype& one) {
                         const double percent =
                             100 * static_cast<double>(one.runs) / static_cast<double>(design.sampling.runs);
                         return phenotype_text(design.readouts, one.levels) +
                                (design.wants_probabilities ? fmt::format(" ({:.0f}%)", percent) : "");
                       }),
              " | ");
}

void ScreenReport::write_text(Terminal& out) const {
  out.wrapped("", out.paint(Tone::Strong, question()));
  const bool shows_synergy =
      std::ranges::any_of(rows, [](const ScreenRow& row) { return row.synergy.has_value(); });
  std::vector<std::vector<std::string>> table{{"changes"}};
  if (design.score) table[0].emplace_back("score");
  if (shows_synergy) table[0].emplace_back("synergy");
  if (!design.readouts.empty()) table[0].emplace_back("phenotypes");
  const auto add_row = [&](const ScreenRow& row) {
    std::vector<std::string>& cells = table.emplace_back(1, rs::changes_text(model, row.changes));
    if (design.score)
      cells.push_back(fmt::format("{:.3f}{}", row.outcome.score + 0.0,
                                  row.outcome.error >= 0.0005 ? fmt::format(" ± {:.3f}", row.outcome.error) : ""));
    if (shows_synergy) cells.push_back(row.synergy.value_or(0) != 0 ? fmt::format("{:+.3f}", *row.synergy) : "");
    if (!design.readouts.empty()) cells.push_back(phenotypes_text(row.outcome));
  };
  add_row(rows[0]);
  for (const std::size_t place :
       ranked | std::views::take(static_cast<std::ptrdiff_t>(std::min(top, ranked.size()))))
    add_row(rows[place]);
  out.table(table);
  if (ranked.size() > top) out.line("  and {} more; " OPTION("top") " shows them", grouped(ranked.size() - top));
  out.line();
  out.wrapped("", summary());
  const auto keeps_changing = [](const std::vector<std::string>& cells) {
    return cells.back().find('*') != std::string::npos;
  };
  if (!design.readouts.empty() && std::ranges::any_of(table, keeps_changing)) out.line("* keeps changing");
  if (untried > 0) out.line("Not tried yet: {}.", counted(untried, "set of changes", "sets of changes"));
}

void ScreenReport::write_json(JsonWriter& json) const {
  const auto write_row = [&](const ScreenRow& row) {
    rs::write_changes(json, model, row.changes);
    if (design.score) {
      json.key("score").value(row.outcome.score);
      json.key("error").value(row.outcome.error);
    }
    if (row.synergy) json.key("synergy").value(*row.synergy);
    if (design.readouts.empty()) return;
    json.key("phenotypes").objects(row.outcome.phenotypes, [&](const Phenotype& phenotype) {
      write_levels(json, design.readouts, phenotype.levels);
      if (design.wants_probabilities) write_share(json, phenotype.runs, design.sampling.runs);
    });
  };
  json.key("question").value(question());
  json.key("summary").value(summary());
  json.key("readouts").values(texts_of(design.readouts, [](const Readout& one) { return one.name; }));
  json.key("untried").value(untried);
  json.key("baseline").object([&] { write_row(rows[0]); });
  json.key("ranked").objects(ranked, [&](std::size_t place) { write_row(rows[place]); });
  for (const bool is_asked : {true, false}) {
    json.key(is_asked ? "results" : "smaller").array([&] {
      for (const ScreenRow& row : std::span(rows).subspan(1)) {
        if (row.is_asked == is_asked) json.object([&] { write_row(row); });
      }
    });
  }
}

void ScreenReport::write_csv(const Destination& to) const {
  std::vector<std::string> cells{"knockout", "force"};
  if (design.score) cells.insert(cells.end(), {"score", "error", "synergy"});
  for (const Readout& readout : design.readouts) cells.push_back(csv_text(readout.name));
  if (design.wants_probabilities) cells.emplace_back("probability");
  write_csv_row(to.stream, cells);
  for (const ScreenRow& row : rows) {
    std::vector<std::string> start;
    for (const auto kind : {rs::Change::Kind::KnockOut, rs::Change::Kind::Force})
      start.push_back(csv_text(join(rs::names_changed_so(model, row.changes, kind), " ")));
    if (design.score)
      start.insert(start.end(), {fmt::format("{}", row.outcome.score), fmt::format("{}", row.outcome.error),
                                 row.synergy ? fmt::format("{}", *row.synergy) : ""});
    if (design.readouts.empty()) write_csv_row(to.stream, start);
    for (const Phenotype& phenotype : row.outcome.phenotypes) {
      cells = start;
      for (const int level : phenotype.levels) cells.push_back(level_text(level));
      if (design.wants_probabilities)
        cells.push_back(
            fmt::format("{}", static_cast<double>(phenotype.runs) / static_cast<double>(design.sampling.runs)));
      write_csv_row(to.stream, cells);
    }
  }
}

}  // namespace microtome::boolean
