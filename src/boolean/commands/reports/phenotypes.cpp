#include "boolean/commands/reports/phenotypes.hpp"

#include <set>

#include "boolean/commands/reports/levels.hpp"
#include "output/state_graph.hpp"
#include "rs/commands/reports/changes.hpp"
#include "support/csv.hpp"
#include "support/text.hpp"

namespace microtome::boolean {

std::uint64_t PhenotypesReport::undecided_runs(const Outcome& outcome) const {
  std::uint64_t left = runs.value_or(0);
  for (const Phenotype& phenotype : outcome.phenotypes) left -= phenotype.runs;
  return left;
}

void PhenotypesReport::write_text(Terminal& out) const {
  std::vector<std::vector<std::string>> rows{{"condition"}};
  for (const Readout& readout : readouts) rows[0].push_back(readout.name);
  rows[0].emplace_back("attractors");
  if (runs) rows[0].push_back(fmt::format("of {} (95% interval)", counted(*runs, "run")));
  bool has_changing = false;
  bool has_undecided = false;
  for (std::size_t i = 0; i < std::min(top, conditions.size()); ++i) {
    std::string label = label_of(conditions[i]);
    for (const Phenotype& phenotype : outcomes[i].phenotypes) {
      std::vector<std::string>& row = rows.emplace_back(1, std::exchange(label, ""));
      for (const int level : phenotype.levels)
        row.push_back(level == 0 ? out.paint(Tone::Faint, "0") : level_text(level));
      has_changing = has_changing || std::ranges::count(phenotype.levels, Readout::changing) > 0;
      row.push_back(phenotype.attractors);
      if (runs) row.push_back(share_text(phenotype.runs, *runs));
    }
    if (undecided_runs(outcomes[i]) == 0) continue;
    has_undecided = true;
    rows.emplace_back(1, "").resize(1 + readouts.size(), "?");
    rows.back().insert(rows.back().end(), {"", share_text(undecided_runs(outcomes[i]), *runs)});
  }
  for (std::string& heading : rows[0]) heading = out.paint(Tone::Strong, heading);
  out.table(rows, "");
  if (has_changing || has_undecided || conditions.size() > top || untried > 0) out.line();
  if (has_changing) out.line("* keeps changing");
  if (has_undecided) out.line("? the run had not yet come to one phenotype; " OPTION("time") " lets it go on");
  if (conditions.size() > top)
    out.line("And {}; " OPTION("top") ", " OPTION("csv") " and " OPTION("html") " show them.",
             counted(conditions.size() - top, "more condition"));
  if (untried > 0) out.line("Not tried yet: {}.", counted(untried, "condition"));
}

void PhenotypesReport::write_json(JsonWriter& json) const {
  json.key("readouts").values(texts_of(readouts, [](const Readout& one) { return one.name; }));
  json.key("runs").value(runs);
  json.key("untried").value(untried);
  std::size_t row = 0;
  json.key("rows").objects(conditions, [&](const Condition& condition) {
    const Outcome& outcome = outcomes[row++];
    json.key("condition").value(label_of(condition));
    json.key("inputs").object([&] {
      for (const auto [node, on] : condition.inputs) json.key(model.entities[node]).value(on ? 1 : 0);
    });
    rs::write_changes(json, model, condition.changes);
    json.key("phenotypes").objects(outcome.phenotypes, [&](const Phenotype& phenotype) {
      write_levels(json, readouts, phenotype.levels);
      json.key("attractors").value(phenotype.attractors);
      if (runs) write_share(json, phenotype.runs, *runs);
    });
    if (runs)
      json.key("undecided").value(static_cast<double>(undecided_runs(outcome)) / static_cast<double>(*runs));
  });
}

void PhenotypesReport::write_csv(const Destination& to) const {
  std::set<Node> inputs;
  for (const Condition& condition : conditions) {
    for (const Fact fact : condition.inputs) inputs.insert(fact.node);
  }
  std::vector<std::string> row{"condition"};
  for (const Node input : inputs) row.push_back(csv_text(model.entities[input]));
  row.insert(row.end(), {"knockout", "force"});
  for (const Readout& readout : readouts) row.push_back(csv_text(readout.name));
  row.emplace_back("attractors");
  if (runs) row.emplace_back("probability");
  write_csv_row(to.stream, row);
  for (std::size_t i = 0; i < conditions.size(); ++i) {
    const Space set = space_of(conditions[i].inputs, model.entity_count());
    std::vector<std::string> start{csv_text(label_of(conditions[i]))};
    for (const Node input : inputs)
      start.emplace_back(set[input] == Value::Free ? "" : level_text(static_cast<int>(set[input])));
    for (const auto kind : {rs::Change::Kind::KnockOut, rs::Change::Kind::Force})
      start.push_back(csv_text(join(rs::names_changed_so(model, conditions[i].changes, kind), " ")));
    for (const Phenotype& phenotype : outcomes[i].phenotypes) {
      row = start;
      for (const int level : phenotype.levels) row.push_back(level_text(level));
      row.push_back(phenotype.attractors);
      if (runs) row.push_back(fmt::format("{}", static_cast<double>(phenotype.runs) / static_cast<double>(*runs)));
      write_csv_row(to.stream, row);
    }
  }
}

}  // namespace microtome::boolean
