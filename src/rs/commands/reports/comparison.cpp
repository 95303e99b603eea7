#include "rs/commands/reports/comparison.hpp"

#include "rs/commands/reports/explanation.hpp"
#include "rs/commands/reports/run.hpp"
#include "rs/model/names.hpp"
#include "support/text.hpp"

namespace microtome::rs {
namespace {

std::string level_text(Level level) {
  return level == 0 ? "absent" : level == 1 ? "present" : fmt::format("level {}", level);
}

std::string divergence_summary(const std::array<ComparedModel, 2>& runs, const std::vector<Divergence>& found,
                               const std::vector<std::string>& treated) {
  const Step common = std::min(runs[0].trace.length(), runs[1].trace.length());
  if (!found.empty()) return fmt::format("The runs first differ at step {}.", found[0].first);
  const std::string opening =
      treated.empty() ? "The results are"
                      : fmt::format("No downstream effect: but for {} {}, the results are",
                                    prose_list(treated, "and", 6), treated.size() == 1 ? "itself" : "themselves");
  return fmt::format("{} the same at {}{}.", opening, step_range(0, common),
                     runs[0].trace.length() == runs[1].trace.length() ? "" : ", where the shorter run ends");
}

void write_divergence_text(Terminal& out, const std::array<ComparedModel, 2>& runs,
                           const std::vector<Divergence>& found, const std::string& summary) {
  constexpr std::size_t most_rows = 15;
  constexpr Step shown_depth = 3;
  out.wrapped("", out.paint(Tone::Strong, summary));
  if (found.empty()) return;
  std::vector<std::vector<std::string>> rows{
      {"entity", "from step", runs[0].title, runs[1].title, "steps that differ"}};
  for (const Divergence& one : std::span(found).first(std::min(found.size(), most_rows))) {
    rows.push_back({one.name, std::to_string(one.first), level_text(one.levels[0]), level_text(one.levels[1]),
                    grouped(one.steps)});
  }
  out.table(rows);
  if (found.size() > most_rows)
    out.line("  and {} more; " OPTION("json") " lists them all", found.size() - most_rows);
  for (const ComparedModel& run : runs) {
    if (!run.why) continue;
    out.line();
    out.line("{}", out.paint(Tone::Notice, "== " + run.title));
    write_explanation_text(out, {run.model, run.trace, *run.why, run.leads}, {.depth = shown_depth});
  }
}

/// In BioResolve's notation. Nothing if, written out without sharing, it would be too long to read.
std::optional<std::string> modal_text(const engine::ModalFormula& formula,
                                      const std::vector<std::string>& labels) {
  constexpr std::size_t longest = 4000;
  std::vector<std::string> texts;
  for (const engine::ModalFormula::Part& part : formula.parts) {
    const std::string body = join(texts_of(part.operands, [&](std::uint32_t operand) { return texts[operand]; }),
                                  part.is_box ? " | " : " & ");
    const std::string closed = part.operands.empty()      ? (part.is_box ? "false" : "true")
                               : part.operands.size() > 1 ? "(" + body + ")"
                                                          : body;
    texts.push_back(part.is_box ? fmt::format("[{}] {}", labels[part.label], closed)
                                : fmt::format("<{}> {}", labels[part.label], closed));
    if (texts.back().size() > longest) return std::nullopt;
  }
  return texts.back();
}

void write_divergence_json(JsonWriter& json, const DivergenceReport& report, bool for_page) {
  const std::vector<Divergence>& found = report.found;
  json.key("summary").value(divergence_summary(report.sides, found, report.treated));
  json.key("same").value(found.empty());
  json.key("at").value(found.empty() ? std::nullopt : std::optional(found[0].first));
  json.key("differences").objects(found, [&](const Divergence& one) {
    json.key("entity").value(one.name);
    json.key("first").value(one.first);
    json.key("levels").values(one.levels);
    json.key("steps").value(one.steps);
  });
  json.key("runs").objects(report.sides, [&](const ComparedModel& side) {
    json.key("title").value(side.title);
    if (!side.why) return;
    const ExplanationStyle style{.whole = for_page, .depth = for_page ? page_depth(side.model) : UINT64_MAX};
    json.key("why").object(
        [&] { write_explanation_json(json, {side.model, side.trace, *side.why, side.leads}, style); });
  });
}

std::string bisimilarity_summary(const BisimilarityReport& report) {
  const Bisimilarity& outcome = report.outcome;
  return fmt::format("{} ({}) and {} ({}) are {}bisimilar up to {}.", report.sides[0].title,
                     counted(outcome.states[0], "state"), report.sides[1].title,
                     counted(outcome.states[1], "state"), outcome.formula ? "not " : "", report.observed);
}

}  // namespace

void DivergenceReport::write_text(Terminal& out) const {
  write_divergence_text(out, sides, found, divergence_summary(sides, found, treated));
}

void DivergenceReport::write_json(JsonWriter& json) const {
  write_divergence_json(json, *this, false);
}

void DivergenceReport::write_page_json(JsonWriter& json) const {
  write_divergence_json(json, *this, true);
}

void BisimilarityReport::write_text(Terminal& out) const {
  out.wrapped("", out.paint(outcome.formula ? Tone::Bad : Tone::Good, bisimilarity_summary(*this)));
  if (!outcome.formula) return;
  if (const auto formula = modal_text(*outcome.formula, outcome.labels)) {
    out.line();
    out.wrapped("",
                fmt::format("This holds of {} alone; <F> reads 'after some step with F', and [F] 'after every':",
                            sides[0].title));
    out.wrapped("  ", *formula);
  } else {
    out.line("The formula that tells them apart is too long to print.");
  }
  if (!outcome.run) return;
  out.line();
  out.wrapped("", fmt::format("{} has this run, and {} has none that looks the same:",
                              sides[outcome.runs_in].title, sides[1 - outcome.runs_in].title));
  write_trace_text(out, sides[outcome.runs_in].model, *outcome.run);
}

void BisimilarityReport::write_json(JsonWriter& json) const {
  json.key("summary").value(bisimilarity_summary(*this));
  json.key("same").value(!outcome.formula);
  json.key("formula").value(outcome.formula ? modal_text(*outcome.formula, outcome.labels) : std::nullopt);
  if (!outcome.run) return;
  json.key("run_of").value(sides[outcome.runs_in].title);
  write_trace_json(json.key("steps"), sides[outcome.runs_in].model, *outcome.run, outcome.run->length());
}

}  // namespace microtome::rs
