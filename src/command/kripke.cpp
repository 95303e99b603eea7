#include "command/kripke.hpp"

#include "output/state_graph.hpp"

namespace microtome::command {

OptionTable options_of(engine::KripkeChecker::Options& options, bool offers_saturation) {
  using enum engine::Engine;
  OptionTable table{{"max-states",
                     &options.most_states,
                     "N",
                     "Search at most N states one by one",
                     {.least = 1, .most = INT32_MAX}}};
  if (offers_saturation)
    table.push_back({"engine",
                     one_of(options.engine, {{"auto", Auto}, {"explicit", Explicit}, {"dd", Saturation}}), "",
                     "Search state by state, or saturate decision diagrams"});
  return table;
}

logic::Formula read_kripke_formula(const std::string& text, logic::Vocabulary vocabulary) {
  vocabulary.read_atom = [read_own = vocabulary.read_atom](Scanner& in) -> std::optional<logic::AtomId> {
    if (in.accept_word("deadlock")) return engine::deadlock_atom;
    return read_own ? read_own(in) : std::nullopt;
  };
  vocabulary.in_words = true;
  const Source source = option_text("property", text);
  Scanner in(source, {.line_comment = "", .skips_newlines = true});
  // The model's names are not at hand here, so a word is taken for one if no formula follows it.
  logic::Formula formula = logic::parse_ltl(in, vocabulary, [&](std::string_view word) {
    Scanner ahead = in;
    ahead.take(word.size());
    return ahead.at_end() || ahead.looking_at("->") || ahead.looking_at("!=") ||
           std::string_view("=<>:&|+*/").find(ahead.peek()) != std::string_view::npos;
  });
  in.expect_end();
  return formula;
}

Section section_of(const engine::Demonstration& run, const Wording& wording) {
  const auto& [states, labels] = run.path;
  Section section{.loop_start = run.loop_start};
  for (std::size_t step = 0; step < states.size(); ++step)
    section.steps.push_back(
        {step == 0 ? "start" : wording.step(states[step - 1], labels[step - 1]), wording.state(states[step])});
  return section;
}

std::string what_the_run_shows(const logic::Formula& formula, const engine::KripkeResult& result) {
  using logic::Op;
  const bool holds = result.verdict == Verdict::Holds;
  if (logic::logic_of(formula) == logic::Logic::Assertion)
    return "The formula speaks only of the start; put AG or EF before it to speak of later states.";
  if (!holds && formula.op == Op::Exists) return "No run does what it asks for.";
  if (!result.run) return {};
  const bool stops = result.run->loop_start == result.run->path.labels.size();
  if (holds || stops) return holds ? "This run shows it." : "This run breaks it, and cannot go on.";
  const logic::Formula* body = &formula;
  while (body->op == Op::ForAll || body->op == Op::Globally || body->op == Op::Implies)
    body = &body->operands.back();
  if (body->op == Op::Finally && body->window) return "In this run the time is up, and it has not come about.";
  if (body->op == Op::Exists) return "From the last state of this run, no run does what it asks for.";
  return "This run breaks it.";
}

Result count_kripke_states(engine::KripkeStructure& structure, const engine::KripkeChecker::Options& options,
                           const logic::Formula& has_ended, const Wording& wording, Context& context) {
  const engine::KripkeCensus census =
      engine::KripkeChecker(structure, options, context.budget()).census(has_ended);
  const auto report = std::make_shared<StatesReport>();
  report->states = census.states;
  report->transitions = census.transitions;
  report->deadlocks = census.deadlocks;
  report->engine = census.engine;
  if (context.wants_graph())
    report->picture =
        picture_of(engine::explore(structure, context.budget(), most_drawn_states, most_drawn_transitions),
                   wording.state, wording.step);
  return {report};
}

}  // namespace microtome::command
