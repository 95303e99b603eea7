#include "rs/commands/reports/check.hpp"

#include "rs/commands/reports/check_words.hpp"
#include "rs/commands/reports/explanation.hpp"
#include "rs/commands/reports/run.hpp"
#include "rs/model/names.hpp"
#include "support/shell.hpp"
#include "support/text.hpp"

namespace microtome::rs {
namespace {


constexpr std::size_t longest_replay_command = 1000;
constexpr std::size_t most_listed_contexts = 40;

const Model& model_of(const Model& model, const WitnessRun& run) {
  return run.completion ? *run.completion : model;
}

/// Nothing where the command would be too long, or `run` would settle the uncertain parts otherwise.
std::optional<std::string> replay_command(const Model& model, const WitnessRun& run, const CheckStyle& style) {
  const std::string process = witness_process(model, run.witness);
  if (run.completion || process.size() > longest_replay_command) return std::nullopt;
  return fmt::format("{} --context {}{}", style.run_command, shell_argument(process),
                     run.witness.ending == Witness::Ending::Loops ? fmt::format(" --steps {}", run.trace.length()) : "");
}

void write_contexts(Terminal& out, const Model& model, const Witness& witness) {
  const auto& contexts = witness.contexts;
  std::size_t listed = 0;
  for (std::size_t first = 0, end = 0; first < contexts.size(); first = end) {
    if (++listed > most_listed_contexts)
      return out.line("    and {} more", counted(contexts.size() - first, "step"));
    while (end < contexts.size() && contexts[end] == contexts[first]) ++end;
    out.wrapped(fmt::format("    context at {}: ", step_range(first, end - 1)),
                contexts[first].empty() ? "nothing" : join(shown_amounts(model, contexts[first])));
  }
}

void write_result_text(Terminal& out, const Model& model, const CheckResult& result, const CheckStyle& style,
                       const Budget& budget) {
  const Tone tone = result.verdict == Verdict::Holds   ? Tone::Good
                    : result.verdict == Verdict::Fails ? Tone::Bad
                                                       : Tone::Notice;
  out.line(
      "{}: {}{}", out.paint(Tone::Strong, result.property.name), out.paint(tone, name_of(result.verdict)),
      result.engine == Engine::Auto ? "" : out.paint(Tone::Faint, fmt::format(" ({})", name_of(result.engine))));
  const std::string formula = property_text(model, result.property.formula);
  if (formula != result.property.name) out.wrapped("  formula: ", formula);
  std::vector<std::string> sentences = verdict_sentences(model, result);
  if (result.run) std::ranges::copy(witness_sentences(model, result), std::back_inserter(sentences));
  out.wrapped("  ", join(sentences, " "));
  if (!result.run || style.brief) return;

  const WitnessRun& run = *result.run;
  write_contexts(out, model, run.witness);
  if (const auto command = replay_command(model, run, style)) {
    out.line("  replay: {}", *command);
  } else {
    out.line("  replay: add --witness FILE, then: microtome run FILE");
  }
  if (!run.why) return;
  out.line();
  write_explanation_text(out, {model_of(model, run), run.explained_trace, *run.why, budget},
                         {.depth = style.depth, .tells_setting = false});
}

void write_part_json(JsonWriter& json, const Model& model, UncertainPart part) {
  part.is_reaction ? json.key("reaction").value(part.id + 1) : json.key("entity").value(model.entities[part.id]);
}

void write_witness_json(JsonWriter& json, const Model& model, const CheckResult& result, const CheckStyle& style,
                        bool for_page, const Budget& budget) {
  const WitnessRun& run = *result.run;
  const Model& shown = model_of(model, run);
  const bool loops = run.witness.ending == Witness::Ending::Loops;
  json.key("shows").value(property_text(model, run.witness.shows));
  json.key("shortest").value(run.witness.is_shortest);
  json.key("stopped").value(run.witness.ending == Witness::Ending::Stops);
  json.key("loop_start").value(loops ? std::optional(run.witness.loop_start) : std::nullopt);
  json.key("context").value(witness_process(model, run.witness));
  json.key("replay").value(replay_command(model, run, style));
  json.key("needs").objects(run.needs, [&](const Assumption& need) {
    write_part_json(json, model, need.part);
    json.key("present").value(need.is_there);
  });
  const Step depth = for_page ? page_depth(shown) : UINT64_MAX;
  write_trace_json(json.key("steps"), shown, run.trace, std::min(depth, run.trace.length()), budget);
  if (!run.why) return;
  json.key("why").object([&] {
    write_explanation_json(
        json, {shown, run.explained_trace, *run.why, budget},
        {.whole = for_page, .depth = std::min(style.depth, depth), .whole_until = run.trace.length()});
  });
}

void write_results_json(JsonWriter& json, const Model& model, std::span<const CheckResult> results,
                        const CheckStyle& style, bool for_page, const Budget& budget) {
  json.key("results").objects(results, [&](const CheckResult& result) {
    const std::size_t line = model.source && result.property.place.source ? result.property.place.line() : 0;
    json.key("name").value(result.property.name);
    json.key("line").value(line == 0 ? std::nullopt : std::optional(line));
    json.key("verdict").value(name_of(result.verdict));
    json.key("formula").value(property_text(model, result.property.formula));
    json.key("engine").value(name_of(result.engine));
    std::vector<std::string> sentences = verdict_sentences(model, result);
    if (result.run) std::ranges::copy(witness_sentences(model, result), std::back_inserter(sentences));
    json.key("summary").value(join(sentences, " "));
    json.key("warnings").values(texts_of(result.caveats, [&](const Caveat& caveat) {
      return caveat_warning(model, result.property, caveat).message;
    }));
    json.key("checked").object([&] {
      json.key("entities").value(result.entities);
      json.key("reactions").value(result.reactions);
    });
    if (result.verdict == Verdict::Unknown) {
      json.key("depends_on").objects(result.depends_on, [&](UncertainPart part) {
        write_part_json(json, model, part);
      });
      json.key("cleared_steps").value(result.witness_verdict ? result.established.steps : std::nullopt);
    }
    if (result.run) write_witness_json(json, model, result, style, for_page, budget);
  });
}

std::string tally(std::span<const CheckResult> results) {
  const auto count = [&](Verdict verdict) { return std::ranges::count(results, verdict, &CheckResult::verdict); };
  return fmt::format("Of {}: holds {}, fails {}, unknown {}.", counted(results.size(), "property", "properties"),
                     count(Verdict::Holds), count(Verdict::Fails), count(Verdict::Unknown));
}

}  // namespace

Report check_report(const Model& model, std::span<const CheckResult> results, const CheckStyle& style,
                    const Budget& budget) {
  const auto text = [&, results, style](Terminal& out) {
    write_setting(out, model);
    for (const CheckResult& result : results) {
      if (&result != results.data()) out.line();
      write_result_text(out, model, result, style, budget);
    }
    if (results.size() < 2) return;
    out.line();
    out.line("{}", out.paint(Tone::Strong, tally(results)));
  };
  return {.view = "check",
          .text = text,
          .json = [&, results,
                   style](JsonWriter& json) { write_results_json(json, model, results, style, false, budget); },
          .page_json = [&, results, style](
                           JsonWriter& json) { write_results_json(json, model, results, style, true, budget); }};
}

Diagnostic caveat_warning(const Model& model, const Property& property, const Caveat& caveat) {
  const std::string formula = abbreviate(property_text(model, caveat.formula), 200);
  const std::string name = abbreviate(property.name);
  switch (caveat.kind) {
    case Caveat::Kind::NoFairRun:
      return property.place.diagnose(
          fmt::format("'{}' holds vacuously: no run meets the fairness assumptions", name),
          "each 'fair' assertion has to hold again and again on one run");
    case Caveat::Kind::EndingRun:
      return property.place.diagnose(
          fmt::format("'{}' holds, but it asks nothing of runs that end, and this model has one", name),
          "in a ReactICS file, LTL, AF and AU speak only of runs that go on; AG sees every state");
    case Caveat::Kind::FrozenLastState:
      return property.place.diagnose(
          fmt::format("'{}' holds, but the context stops, and the last state is taken to last for ever", name),
          "to let the model run on without supplies, end the context with 'rec X. {}.X' in place of 0");
    case Caveat::Kind::UnseenLastState:
      return property.place.diagnose(
          fmt::format("'{}' holds, but a run stops in a state where {} is true", name, formula),
          "sHML sees only steps, and the last state has none; G and AG see it too");
    default:
      return property.place.diagnose(
          fmt::format("'{}' holds vacuously: it would hold whatever followed from {}", name, formula),
          "see whether that premise can ever be true under this context");
  }
}

}  // namespace microtome::rs
