#include "csp/event_formula.hpp"

#include <fmt/core.h>

#include "engine/explicit/ltl.hpp"
#include "logic/parser.hpp"
#include "support/suggest.hpp"

namespace microtome::csp {
namespace {

Value read_symbol(Evaluator& evaluator, Scanner& in, bool wants_channel) {
  const std::size_t start = in.offset();
  std::size_t length = in.peek_word().size();
  while (in.rest().substr(length).starts_with('\'')) ++length;
  if (length == 0) in.fail_expected(wants_channel ? "an event" : "the value of a field");
  const std::string name(in.take(length));
  std::vector<std::string> known;
  for (const Symbol& symbol : evaluator.script().symbols) {
    if (wants_channel && !symbol.is_channel) continue;
    if (symbol.name == name)
      return evaluator.values().make(Kind::Symbol, {evaluator.script().globals.at(name).index});
    known.push_back(symbol.name);
  }
  in.source().fail(in.span_from(start),
                   fmt::format("there is no {} '{}'", wants_channel ? "channel" : "constructor", name),
                   did_you_mean(name, known));
}

Value read_event(Evaluator& evaluator, Scanner& in) {
  Values& values = evaluator.values();
  const std::size_t start = in.offset();
  Value event = read_symbol(evaluator, in, true);
  while (in.accept(".")) {
    Value field = none;
    if (const bool negative = in.accept("-"); negative || in.at_digit()) {
      const auto size = static_cast<std::int32_t>(in.integer("a number", INT32_MAX));
      field = values.integer(negative ? -size : size);
    } else if (in.peek_word() == "true" || in.peek_word() == "false") {
      field = values.boolean(in.word() == "true");
    } else {
      field = read_symbol(evaluator, in, false);
    }
    event = values.dotted(event, field);
  }
  if (!evaluator.sets().is_prefix(event))
    in.source().fail(in.span_from(start), "this is outside the type of its channel");
  return event;
}

/// Lets a run fall silent at any hidden step. From then on it may take only hidden steps, which the formula sees
/// as moments without an event, so that a divergence is a run like any other. The last word of a state says which.
class WithDivergences : public engine::TransitionSystem {
 public:
  static constexpr engine::StepLabel silenced = engine::StepLabel{1} << 32;
  /// Keeps a run that fell silent too soon from counting as one that stopped.
  static constexpr engine::StepLabel dead_end = engine::StepLabel{1} << 33;

  explicit WithDivergences(Network& network)
      : packed_(network), may_diverge_(!network.is_complete() || !network.rules_that_may_loop().empty()) {}

  const PackedNetwork& packed() const { return packed_; }
  void initial_states(const std::function<void(engine::PackedState)>& visit) override {
    visit(std::vector<std::uint32_t>(packed_.width() + 1));
  }
  void successors(engine::PackedState state, const Visit& visit) override {
    std::vector<std::uint32_t> words(state.begin(), state.end());
    const bool is_silenced = state.back() != 0;
    const bool going = packed_.for_each_step(words.data(), [&](RuleId rule) {
      words.back() = 0;
      if (!is_silenced && !visit(rule, words)) return false;
      words.back() = 1;
      return !may_diverge_ || packed_.event_of(rule) != tau || visit(silenced | rule, words);
    });
    if (going && is_silenced) visit(dead_end, state);
  }

 private:
  PackedNetwork packed_;
  bool may_diverge_;
};

}  // namespace

bool EventFormula::atom_holds(const Values& values, logic::AtomId atom, Event event) const {
  const ValueSpan start = values.atoms(atoms[atom]);
  return std::ranges::mismatch(start, values.atoms(event)).in1 == start.end();
}

EventFormula parse_event_formula(Evaluator& evaluator, const Source& source, Span part) {
  EventFormula parsed;
  logic::Vocabulary vocabulary;
  vocabulary.read_atom = [&](Scanner& in) -> std::optional<logic::AtomId> {
    const bool bracketed = in.accept("[");
    if (!bracketed && in.peek_word().empty()) return std::nullopt;
    parsed.atoms.push_back(read_event(evaluator, in));
    if (bracketed) in.expect("]");
    return parsed.atoms.size() - 1;
  };
  Scanner in(source, part, {.skips_newlines = true});
  parsed.formula = logic::parse_temporal(in, vocabulary);
  in.expect_end("the operators are ! & | -> X F G U and R");
  if (logic::logic_of(parsed.formula) == logic::Logic::Ctl)
    source.fail(part, "CTL is not supported for CSP", "leave out E and A to get LTL");
  return parsed;
}

std::optional<std::vector<Event>> forbidden_events(const Network& network, const EventFormula& formula) {
  const logic::Formula& whole = formula.formula;
  if (whole.op != logic::Op::Globally || logic::logic_of(whole.operands[0]) != logic::Logic::Assertion)
    return std::nullopt;
  const auto is_allowed = [&](Event event) {
    return logic::evaluate(whole.operands[0], [&](logic::AtomId atom) {
      return formula.atom_holds(network.evaluator().values(), atom, event);
    });
  };
  if (!is_allowed(tau)) return std::nullopt;
  std::vector<Event> events;
  for (const Rule& rule : network.rules()) {
    if (!is_allowed(rule.event)) events.push_back(rule.event);
  }
  return events;
}

LtlOutcome check_event_formula(Network& network, const EventFormula& formula) {
  WithDivergences system(network);
  const auto event_on = [&](engine::StepLabel label) {
    return label < WithDivergences::silenced ? system.packed().event_of(label) : tau;
  };
  const auto value_of = [&](engine::PackedState /*source*/, engine::StepLabel label, logic::AtomId atom) {
    return formula.atom_holds(network.evaluator().values(), atom, event_on(label));
  };
  const auto is_silent = [&](engine::StepLabel label) {
    return label == WithDivergences::dead_end || (label < WithDivergences::silenced && event_on(label) == tau);
  };
  const engine::LtlResult result =
      engine::check_ltl(system, formula.formula, value_of, network.evaluator().budget(), {.is_silent = is_silent});
  if (!result.counterexample) return {.states = result.states};

  const engine::Lasso& lasso = *result.counterexample;
  mdd::Run run{{system.packed().unpack(lasso.path.states[0])}};
  std::size_t loop_start = 0;
  for (std::size_t i = 0; i < lasso.path.labels.size(); ++i) {
    if (i == lasso.loop_start) loop_start = run.events.size();
    if (lasso.path.labels[i] >= WithDivergences::dead_end) continue;
    run.events.push_back(static_cast<RuleId>(lasso.path.labels[i]));
    run.states.push_back(system.packed().unpack(lasso.path.states[i + 1]));
  }
  const bool diverges = lasso.path.states.back().back() != 0;
  Witness witness = witness_of(network, run,
                               lasso.stops() ? Witness::Kind::Halt
                               : diverges    ? Witness::Kind::Divergence
                                             : Witness::Kind::Loop);
  if (lasso.stops()) {
    ensure(network.semantics().derive(replay(network, run)).empty(), "a run that halts cannot go on");
  } else {
    witness.loop_start = loop_start;
  }
  return {std::move(witness), result.states};
}

}  // namespace microtome::csp
