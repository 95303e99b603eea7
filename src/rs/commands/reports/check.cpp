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
  // The line is for a shell, so it has flags whichever front end asked.
  const bool loops = run.witness.ending == Witness::Ending::Loops;
  return spelled(fmt::format("{} " OPTION("context") " {}{}", style.run_command, shell_argument(process),
                             loops ? fmt::format(" " OPTION("steps") " {}", run.trace.length()) : ""));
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

void write_part_json(JsonWriter& json, const Model& model, UncertainPart part) {
  part.is_reaction ? json.key("reaction").value(part.id + 1) : json.key("entity").value(model.entities[part.id]);
}

void write_witness_json(JsonWriter& json, const Model& model, const CheckResult& result, const CheckStyle& style,
                        bool for_page) {
  const WitnessRun& run = *result.run;
  const Model& shown = model_of(model, run);
  const bool loops = run.witness.ending == Witness::Ending::Loops;
  json.key("shows").value(property_text(model, run.witness.shows));
  json.key("shortest").value(run.witness.is_shortest);
  json.key("stopped").value(run.witness.ending == Witness::Ending::Stops);
  write_loop_start(json, loops ? std::optional(run.witness.loop_start) : std::nullopt);
  json.key("context").value(witness_process(model, run.witness));
  json.key("replay").value(replay_command(model, run, style));
  json.key("needs").objects(run.needs, [&](const Assumption& need) {
    write_part_json(json, model, need.part);
    json.key("present").value(need.is_there);
  });
  const Step depth = for_page ? page_depth(shown) : UINT64_MAX;
  write_trace_json(json.key("steps"), shown, run.trace, std::min(depth, run.trace.length()));
  if (!run.why) return;
  json.key("why").object([&] {
    write_explanation_json(
        json, {shown, run.explained_trace, *run.why, std::nullopt},
        {.whole = for_page, .depth = std::min(style.depth, depth), .whole_until = run.trace.length()});
  });
}

std::string summary_of(const Model& model, const CheckResult& result) {
  std::vector<std::string> sentences = verdict_sentences(model, result);
  if (result.run) std::ranges::copy(witness_sentences(model, result), std::back_inserter(sentences));
  return join(sentences, " ");
}

}  // namespace

std::vector<std::string> PropertiesReport::notes(std::size_t index) const {
  const Engine used = results[index].engine.value_or(Engine::Auto);
  if (used == Engine::Auto) return {};
  return {std::string(name_of(used))};
}

void PropertiesReport::write_evidence(Terminal& out, std::size_t index) const {
  const CheckResult& result = results[index];
  const std::string formula = property_text(model, result.property.formula);
  if (formula != result.property.name) out.wrapped("  formula: ", formula);
  out.wrapped("  ", summary_of(model, result));
  if (!result.run || style.brief) return;

  const WitnessRun& run = *result.run;
  write_contexts(out, model, run.witness);
  if (const auto command = replay_command(model, run, style)) {
    out.line("  replay: {}", *command);
  } else {
    out.line("  replay: add " OPTION("witness") " FILE, then: microtome run FILE");
  }
  if (!run.why) return;
  out.line();
  write_explanation_text(out, {model_of(model, run), run.explained_trace, *run.why, leads[index]},
                         {.depth = style.depth});
}

void PropertiesReport::write_evidence(JsonWriter& json, std::size_t index, bool for_page) const {
  const CheckResult& result = results[index];
  json.key("formula").value(property_text(model, result.property.formula));
  json.key("summary").value(summary_of(model, result));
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
  if (result.frees_inputs && result.verdict == Verdict::Fails) {
    json.key("fails_with").objects(result.fails_with, [&](const Assumption& input) {
      write_part_json(json, model, input.part);
      json.key("present").value(input.is_there);
    });
  }
  if (result.run) write_witness_json(json, model, result, style, for_page);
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
