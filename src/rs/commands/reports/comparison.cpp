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

std::string divergence_summary(const std::array<ComparedRun, 2>& runs, const std::vector<Divergence>& found,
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

void write_divergence_text(Terminal& out, const std::array<ComparedRun, 2>& runs,
                           const std::vector<Divergence>& found, const std::string& summary,
                           const Budget& budget) {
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
  if (found.size() > most_rows) out.line("  and {} more; --json lists them all", found.size() - most_rows);
  for (const ComparedRun& run : runs) {
    if (!run.why) continue;
    out.line();
    out.line("{}", out.paint(Tone::Notice, "== " + run.title));
    write_explanation_text(out, {run.model, run.trace, *run.why, budget}, {.depth = shown_depth});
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

}  // namespace

Report divergence_report(const std::array<ComparedRun, 2>& runs, const std::vector<Divergence>& found,
                         const std::vector<std::string>& treated, const Budget& budget) {
  const std::string summary = divergence_summary(runs, found, treated);
  const auto json_of = [&](bool whole) {
    return [&, whole, summary](JsonWriter& json) {
      json.key("summary").value(summary);
      json.key("same").value(found.empty());
      json.key("at").value(found.empty() ? std::nullopt : std::optional(found[0].first));
      json.key("differences").objects(found, [&](const Divergence& one) {
        json.key("entity").value(one.name);
        json.key("first").value(one.first);
        json.key("levels").values(one.levels);
        json.key("steps").value(one.steps);
      });
      json.key("runs").objects(runs, [&](const ComparedRun& run) {
        json.key("title").value(run.title);
        const ExplanationStyle style{.whole = whole, .depth = whole ? page_depth(run.model) : UINT64_MAX};
        if (run.why)
          json.key("why").object(
              [&] { write_explanation_json(json, {run.model, run.trace, *run.why, budget}, style); });
      });
    };
  };
  return {.view = "divergence",
          .text = [&, summary](Terminal& out) { write_divergence_text(out, runs, found, summary, budget); },
          .json = json_of(false),
          .page_json = json_of(true)};
}

Report bisimilarity_report(ModelPair models, const std::array<std::string, 2>& titles, const Bisimilarity& outcome,
                           const std::string& observed, const Budget& budget) {
  const std::string summary =
      fmt::format("{} ({}) and {} ({}) are {}bisimilar up to {}.", titles[0], counted(outcome.states[0], "state"),
                  titles[1], counted(outcome.states[1], "state"), outcome.formula ? "not " : "", observed);
  const auto formula = outcome.formula ? modal_text(*outcome.formula, outcome.labels) : std::nullopt;
  Report report{.view = "bisimilarity"};
  report.text = [=, &outcome, &budget](Terminal& out) {
    out.wrapped("", out.paint(outcome.formula ? Tone::Bad : Tone::Good, summary));
    if (formula) {
      out.line();
      out.wrapped("",
                  fmt::format("This holds of {} alone; <F> reads 'after some step with F', and [F] 'after every':",
                              titles[0]));
      out.wrapped("  ", *formula);
    }
    if (outcome.formula && !formula) out.line("The formula that tells them apart is too long to print.");
    if (!outcome.run) return;
    out.line();
    out.wrapped("", fmt::format("{} has this run, and {} has none that looks the same:", titles[outcome.runs_in],
                                titles[1 - outcome.runs_in]));
    write_trace_text(out, *models[outcome.runs_in], *outcome.run, budget);
  };
  report.json = [=, &outcome, &budget](JsonWriter& json) {
    json.key("summary").value(summary);
    json.key("same").value(!outcome.formula);
    json.key("formula").value(formula);
    if (!outcome.run) return;
    json.key("run_of").value(titles[outcome.runs_in]);
    write_trace_json(json.key("steps"), *models[outcome.runs_in], *outcome.run, outcome.run->length(), budget);
  };
  return report;
}

}  // namespace microtome::rs
