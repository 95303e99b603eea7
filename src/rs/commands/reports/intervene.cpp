#include "rs/commands/reports/intervene.hpp"

#include "rs/commands/reports/changes.hpp"
#include "rs/commands/reports/explanation.hpp"
#include "rs/model/names.hpp"
#include "support/csv.hpp"
#include "support/text.hpp"

namespace microtome::rs {
namespace {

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
  if (outcome.found.empty() && outcome.tried_up_to == 0)
    return fmt::format("It is not yet known what it takes to {}.", effect);
  if (outcome.found.empty())
    return fmt::format("No set of up to {} can {}.{}", counted(outcome.tried_up_to, "change"), effect,
                       query.spares_goal
                           ? " The goal's own entities were left alone; " OPTION("allow-goal") " changes them too."
                           : "");
  return fmt::format("{} to {}:", counted(outcome.found.size(), "smallest way"), effect);
}

}  // namespace

void InterventionReport::write_text(Terminal& out) const {
  out.wrapped("", out.paint(Tone::Strong, intervention_summary(query, outcome, goal)));
  for (const auto& [changes, chain, proof] : outcome.found) {
    out.line();
    out.wrapped("  ", out.paint(Tone::Good, changes_text(model, changes)));
    if (!chain.empty()) out.wrapped("    how, by step: ", chain_text(model, chain));
    if (!proof.empty()) out.wrapped("    proved by:    ", proof);
  }
}

void InterventionReport::write_json(JsonWriter& json) const {
  json.key("summary").value(intervention_summary(query, outcome, goal));
  json.key("needless").value(outcome.needless);
  json.key("interventions").objects(outcome.found, [&](const Intervention& found) {
    write_changes(json, model, found.changes);
    write_marks(json.key("reason"), model, found.chain);
    if (query.on_all_runs) json.key("proof").value(found.proof);
  });
}

void InterventionReport::write_csv(const Destination& to) const {
  write_csv_row(to.stream, texts_of(change_words, [](const ChangeWords& words) { return words.key; }));
  for (const Intervention& found : outcome.found) {
    write_csv_row(to.stream, texts_of(change_words, [&](const ChangeWords& words) {
                    return csv_text(join(names_changed_so(model, found.changes, words.kind), " "));
                  }));
  }
}

}  // namespace microtome::rs
