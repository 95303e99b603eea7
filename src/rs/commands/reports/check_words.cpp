#include "rs/commands/reports/check_words.hpp"

#include "rs/model/names.hpp"
#include "rs/model/notation.hpp"
#include "support/text.hpp"

namespace microtome::rs {
namespace {

std::string established_sentence(const CheckResult& result) {
  if (!result.witness_verdict) return {};
  const std::string_view run = result.witness_verdict == Verdict::Fails ? "counterexample" : "witness";
  const auto& [steps, states] = result.established;
  if (steps) {
    return fmt::format("There is no {} of up to {}{}.", run, counted(*steps, "step"),
                       result.uncertain == 0 ? ""
                       : result.frees_inputs ? ", whatever the inputs are"
                                             : ", whatever the uncertain parts are");
  }
  return states == 0 ? ""
                     : fmt::format("No {} ends in the {} nearest to the start.", run, counted(states, "state"));
}

std::string contexts_process(const Model& model, std::span<const std::vector<Amount>> contexts) {
  std::string text;
  for (std::size_t first = 0, end = 0; first < contexts.size(); first = end) {
    while (end < contexts.size() && contexts[end] == contexts[first]) ++end;
    text += written_set(model, contexts[first]) + (end - first == 1 ? "." : fmt::format("^{}.", end - first));
  }
  return text;
}

/// As in "a is on and b is off".
std::string input_values_text(const Model& model, std::span<const Assumption> values) {
  return prose_list(texts_of(values, [&](const Assumption& value) {
    return fmt::format("{} is {}", shown_name(model, value.part.id), value.is_there ? "on" : "off");
  }));
}

std::string free_inputs_sentence(const Model& model, const CheckResult& result) {
  if (result.fails_with.empty()) return "That is so for all values of the inputs.";
  return fmt::format("It fails whenever {}.", input_values_text(model, result.fails_with));
}

std::string needs_sentence(const Model& model, const WitnessRun& run) {
  std::vector<std::string> with;
  std::vector<std::string> without;
  for (const auto& [part, is_there] : run.needs) (is_there ? with : without).push_back(part_text(model, part));
  if (run.needs.empty()) return "It works whatever the uncertain parts are.";
  return fmt::format("It works{}{}{}.", with.empty() ? "" : " with " + prose_list(with),
                     with.empty() || without.empty() ? "" : ", and",
                     without.empty() ? "" : " without " + prose_list(without, "or"));
}

}  // namespace

std::string property_text(const Model& model, const logic::Formula& formula) {
  // E[false U f] is how a formula without a quantifier is made CTL.
  const bool is_wrapped = formula.op == logic::Op::Exists && formula.operands[0].op == logic::Op::Until &&
                          formula.operands[0].operands[0].op == logic::Op::False && !formula.operands[0].window;
  return written_formula(model, is_wrapped ? formula.operands[0].operands[1] : formula);
}

std::string part_text(const Model& model, UncertainPart part) {
  if (!part.is_reaction) return shown_name(model, part.id) + " at the start";
  const std::size_t line = model.reactions[part.id].line;
  return "reaction " + reaction_label(model, part.id) + (line == 0 ? "" : fmt::format(" (line {})", line));
}

std::vector<std::string> verdict_sentences(const Model& model, const CheckResult& result) {
  std::vector<std::string> sentences;
  if (!result.depends_on.empty()) {
    const auto parts = texts_of(result.depends_on, [&](UncertainPart part) { return part_text(model, part); });
    sentences.push_back(fmt::format(
        "{} depends on {} {}{}: {}{}.",
        result.within ? fmt::format("Within {}, it", counted(*result.within, "step")) : "It",
        parts.size() == 1 ? "this" : "these", result.frees_inputs ? "input" : "uncertain part",
        parts.size() == 1 ? "" : "s", join(parts), result.has_all_parts ? "" : ", and perhaps on more"));
  } else if (result.verdict == Verdict::Unknown) {
    sentences.push_back(fmt::format("Undecided: {}.", result.limit));
    sentences.push_back(established_sentence(result));
  } else {
    if (result.uncertain > 0)
      sentences.push_back(result.frees_inputs ? free_inputs_sentence(model, result)
                                              : "That is so whatever the uncertain parts are.");
    if (!result.run) sentences.push_back(fmt::format("Proved by {}.", result.proof));
    if (!result.limit.empty())
      sentences.push_back(fmt::format("There is no explanation, since {}.", result.limit));
  }
  if (logic::logic_of(result.property.formula) == logic::Logic::Assertion) {
    sentences.emplace_back("The formula speaks only of step 0; put G or AG before it to speak of every step.");
  }
  std::erase(sentences, "");
  return sentences;
}

std::vector<std::string> witness_sentences(const Model& model, const CheckResult& result) {
  const WitnessRun& run = *result.run;
  const Witness& witness = run.witness;
  const std::string steps = counted(witness.contexts.size(), "step");
  std::vector<std::string> sentences;
  if (witness.shows == result.property.formula) {
    sentences.push_back(fmt::format("A {}{} has {}.", witness.is_shortest ? "shortest " : "",
                                    witness.value ? "witness" : "counterexample", steps));
  } else {
    sentences.push_back(fmt::format("A run of {} shows that {} {}.", steps, property_text(model, witness.shows),
                                    witness.value ? "holds" : "fails"));
  }
  if (witness.ending == Witness::Ending::Stops) {
    sentences.emplace_back(model.stays_when_stopped
                               ? "Then the context has stopped, and the last state stays for ever."
                               : "Then the context has stopped.");
  } else if (witness.ending == Witness::Ending::Loops) {
    sentences.push_back(fmt::format("It repeats {} for ever{}.",
                                    step_range(witness.loop_start, witness.contexts.size() - 1),
                                    run.closes ? "" : ", as far as the property can see"));
  }
  if (result.uncertain > 0 && !result.frees_inputs) sentences.push_back(needs_sentence(model, run));
  if (result.frees_inputs && result.verdict != Verdict::Fails && !run.needs.empty())
    sentences.push_back(fmt::format("In this run {}.", input_values_text(model, run.needs)));
  if (witness.possible_world) {
    const logic::Formula& knowledge = witness.possible_world->knowledge;
    const auto agents = texts_of(knowledge.indices, [&](std::uint32_t agent) { return model.agents[agent].name; });
    const std::string state = join(shown_amounts(model, witness.possible_world->result));
    sentences.push_back(fmt::format(
        knowledge.op == logic::Op::Common
            ? fmt::runtime("States that {} cannot tell apart link its last state to {{{}}}, where {} fails.")
            : fmt::runtime("At its end {} cannot rule out the state {{{}}}, where {} fails."),
        prose_list(agents, "or", 4), state, written_formula(model, knowledge.operands[0])));
  }
  return sentences;
}

std::string witness_process(const Model& model, const Witness& witness) {
  const std::span contexts(witness.contexts);
  if (witness.ending != Witness::Ending::Loops) return contexts_process(model, contexts) + "0";
  return fmt::format("{}rec Loop. {}Loop", contexts_process(model, contexts.first(witness.loop_start)),
                     contexts_process(model, contexts.subspan(witness.loop_start)));
}

}  // namespace microtome::rs
