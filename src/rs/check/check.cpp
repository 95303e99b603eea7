#include "rs/check/check.hpp"

#include <map>
#include <numeric>

#include "engine/items.hpp"
#include "rs/check/completions.hpp"
#include "rs/check/positions.hpp"
#include "rs/check/reduction.hpp"
#include "rs/check/witness.hpp"
#include "rs/explain/backward.hpp"
#include "rs/explain/watch.hpp"
#include "support/sorted.hpp"
#include "support/text.hpp"

namespace microtome::rs {
namespace {

/// How far a loop is repeated for the rest of the model to come round too.
constexpr std::size_t most_repeated_steps = 200;
/// What each of several properties gets at first. It is some fifty milliseconds for each engine.
constexpr engine::Allowance easy_effort{4};

Reduction unreduced(const Model& model) {
  Reduction all{model, BitSet(model.entity_count()), std::vector<ReactionId>(model.reactions.size())};
  for (EntityId entity = 0; entity < model.entity_count(); ++entity) all.entities.insert(entity);
  std::iota(all.reactions.begin(), all.reactions.end(), 0);
  return all;
}

/// The uncertain parts of the reduced model, by their numbers in the whole one.
std::vector<UncertainPart> parts_in_whole(const Reduction& reduction) {
  std::vector<UncertainPart> parts = uncertain_parts(reduction.model);
  for (UncertainPart& part : parts) {
    if (part.is_reaction) part.id = reduction.reactions[part.id];
  }
  return parts;
}

/// A model to show. Unlike in `completed`, a reaction that is not there never fires: it waits for a new entity
/// that nothing supplies, which explanations can then name.
Model shown_completion(Model model, const std::vector<UncertainPart>& parts, const Assumptions& completion) {
  for (std::size_t i = 0; i < parts.size(); ++i) {
    const auto [is_reaction, id] = parts[i];
    if (!is_reaction && *completion[i]) model.initial.push_back({id});
    if (!is_reaction || *completion[i]) continue;
    Reaction& reaction = model.reactions[id];
    std::string name = "exists/" + (reaction.name.empty() ? "r" + std::to_string(id + 1) : reaction.name);
    while (model.entities.find(name)) name += '_';
    reaction.reactants = {{model.entity(name)}};
    reaction.inhibitors.clear();
    reaction.products.clear();
  }
  return model;
}

/// Repeats the loop until the whole state repeats. Returns false, and changes nothing, if that takes too long.
bool close_loop(const Model& model, Witness& witness, const Budget& budget) {
  const Pool nothing = empty_pool(model);
  auto contexts = witness.contexts;
  const std::size_t period = contexts.size() - witness.loop_start;
  std::map<State, Step> round_starts;
  State state = initial_state(model);
  for (Step step = 0; step <= witness.contexts.size() + most_repeated_steps; ++step) {
    budget.poll({"steps replayed", step});
    if (step >= witness.loop_start && (step - witness.loop_start) % period == 0) {
      if (const auto [earlier, is_new] = round_starts.try_emplace(state, step); !is_new) {
        witness.loop_start = earlier->second;
        witness.contexts = std::move(contexts);
        return true;
      }
    }
    if (step == contexts.size()) contexts.push_back(contexts[step - period]);
    state = textbook::next_state(model, state, pool_with(nothing, contexts[step]));
  }
  return false;
}

void confirm_reduction(const Reduction& reduction, const WitnessRun& run) {
  const Trace reduced = trace_of_witness(completed(reduction.model, run.witness.completion), run.witness);
  const std::vector<EntityId> kept = reduction.entities.members();
  for (Step step = 0; step <= reduced.length(); ++step) {
    const Pool part = reduced.result(step);
    const Pool whole = run.trace.result(step);
    ensure(std::ranges::all_of(kept, [&](EntityId entity) { return part.level(entity) == whole.level(entity); }),
           "a witness runs in the whole model as in its static slice");
  }
}

void add_state_marks(const Model& model, const Trace& trace, const Witness::Finding& finding,
                     std::vector<Mark>& marks) {
  const Pool result = trace.result(finding.step);
  const Pool nothing = empty_pool(model);
  const Position position(model, result, nothing, false);
  for (const logic::AtomId id : logic::deciding_atoms(finding.condition.assertion, position.valuation(false))) {
    const Atom& atom = model.atoms[id];
    if (!atom.reads_state_only()) continue;
    std::vector<Amount> amounts = atom.kind == Atom::Kind::NonEmpty ? result.amounts() : atom.amounts;
    const auto missing = std::ranges::find_if(amounts, [&](Amount amount) { return !result.has(amount); });
    if (missing != amounts.end()) amounts = {*missing};
    if (atom.kind == Atom::Kind::NonEmpty && !amounts.empty()) amounts.resize(1);
    for (const Amount amount : amounts) marks.push_back({finding.step, fact_in(result, amount)});
  }
}

/// What holds at a step of a loop holds again in every round. This moves it into the last round, and past that
/// round's first state, which the loop did not make.
void move_findings_into_last_round(Witness& witness, Step first_start, Step period) {
  for (Witness::Finding& finding : witness.findings) {
    if (finding.step < first_start) continue;
    while (finding.step <= witness.loop_start) finding.step += period;
  }
}

std::optional<Explanation> why_of(const Model& model, const WitnessRun& run, const Budget& budget) {
  const Trace& trace = run.explained_trace;
  std::vector<Mark> marks;
  if (logic::logic_of(run.witness.shows) == logic::Logic::Shml) {
    const auto violation = first_violation(model, trace, logic::Monitor(run.witness.shows), budget);
    if (violation) marks = violation->marks;
  }
  for (const Witness::Finding& finding : run.witness.findings) {
    if (finding.condition.on_state || finding.step == trace.length()) {
      add_state_marks(model, trace, finding, marks);
    } else {
      std::ranges::copy(deciding_marks(model, trace, finding.step, finding.condition.assertion),
                        std::back_inserter(marks));
    }
  }
  sort_unique(marks);
  if (marks.empty()) return std::nullopt;
  if (run.witness.ending != Witness::Ending::Loops || marks.back().step <= run.witness.loop_start)
    return explain(model, trace, std::move(marks), budget);
  return explain_loop(model, trace, std::move(marks), run.witness.loop_start, run.trace.length(), budget);
}

WitnessRun run_in_whole(const Model& model, const Reduction& reduction, Answer answer, const Budget& budget) {
  Witness& witness = *answer.witness;
  const std::vector<UncertainPart> parts = parts_in_whole(reduction);
  const auto completion =
      parts.empty() ? nullptr : std::make_shared<const Model>(shown_completion(model, parts, witness.completion));
  const Model& whole = completion ? *completion : model;
  bool closes = true;
  Witness unrolled;
  if (witness.ending == Witness::Ending::Loops) {
    const Step first_start = witness.loop_start;
    const Step period = witness.contexts.size() - first_start;
    closes = close_loop(whole, witness, budget);
    move_findings_into_last_round(witness, first_start, period);
    unrolled.contexts = witness.contexts;
    unrolled.contexts.push_back(witness.contexts[witness.loop_start]);
  }
  Trace trace = trace_of_witness(whole, witness);
  Trace explained = unrolled.contexts.empty() ? trace : trace_of_witness(whole, unrolled);
  WitnessRun run{std::move(witness), completion, {}, std::move(trace), std::move(explained), closes};
  for (std::size_t i = 0; i < parts.size(); ++i) {
    if (answer.sufficient[i]) run.needs.push_back({parts[i], *answer.sufficient[i]});
  }
  confirm_reduction(reduction, run);
  return run;
}

}  // namespace

CheckResult check(const Model& model, const Property& property, const CheckOptions& options,
                  const Budget& budget) {
  const logic::Formula& formula = property.formula;
  const std::vector<logic::Formula> formulas = formulas_behind(model, formula);
  Reduction reduction = options.reduces ? reduce(model, formulas) : unreduced(model);
  reduction.model.fairness.assign(formulas.begin() + 1, formulas.end());
  CheckResult result{.property = property,
                     .uncertain = uncertain_parts(model).size(),
                     .entities = reduction.entities.size(),
                     .reactions = reduction.reactions.size()};
  result.name = property.name;
  result.line = model.source && property.place.source ? property.place.line() : 0;
  result.engine = options.engine;
  if (const auto query = query_for(model, formula))
    result.witness_verdict = query->proves ? Verdict::Holds : Verdict::Fails;

  Checker checker(reduction.model, options, budget);
  try {
    auto [answer, depends_on, has_all_parts] =
        decide_in_all_completions(checker, formula, options.frees_inputs, budget);
    result.engine = answer.engine;
    result.proof = answer.proof;
    const std::vector<UncertainPart> parts = parts_in_whole(reduction);
    for (const std::size_t part : depends_on) result.depends_on.push_back(parts[part]);
    result.has_all_parts = has_all_parts;
    result.frees_inputs = options.frees_inputs;
    for (std::size_t i = 0;
         options.frees_inputs && answer.verdict == Verdict::Fails && i < answer.sufficient.size(); ++i) {
      if (answer.sufficient[i]) result.fails_with.push_back({parts[i], *answer.sufficient[i]});
    }
    if (result.witness_verdict) result.within = options.most_steps;
    const Verdict verdict = answer.verdict;
    if (answer.witness) result.run = run_in_whole(model, reduction, std::move(answer), budget);
    result.verdict = verdict;
    if (verdict == Verdict::Unknown && depends_on.empty()) {
      result.limit = "the bound of " + counted(*options.most_steps, "step") + " was reached";
      result.established.steps = options.most_steps;
    }
    if (result.run && options.explains) {
      result.run->why = why_of(result.run->completion ? *result.run->completion : model, *result.run, budget);
    }
  } catch (const LimitReached& limit) {
    result.limit = limit.what();
    result.wants_more_effort = dynamic_cast<const engine::OutOfEffort*>(&limit) != nullptr;
    // In a partly known model the last search may have been about some completions only.
    if (uncertain_parts(reduction.model).empty()) result.established = checker.established();
  }
  if (result.verdict == Verdict::Holds && options.explains) result.caveats = caveats_of(checker, formula, budget);
  return result;
}

std::vector<CheckResult> check_all(const Model& model, std::span<const Property> properties,
                                   const CheckOptions& options, const Budget& budget) {
  std::vector<CheckResult> results(properties.size());
  const auto check_each = [&](const std::vector<std::size_t>& places, CheckOptions chosen) {
    // Several properties keep the threads busy by themselves.
    if (places.size() > 1) chosen.turns = engine::Turns::OneByOne;
    const engine::Completion done = engine::work_through(places.size(), [&](std::size_t item) {
      CheckResult& result = results[places[item]];
      const Established known = result.established;
      const auto work = [&] { result = check(model, properties[places[item]], chosen, budget); };
      // A worker thread has too small a stack for a deeply nested formula.
      places.size() > 1 ? engine::on_deep_stack(work) : work();
      result.established.steps = std::max(result.established.steps, known.steps);
      result.established.states = std::max(result.established.states, known.states);
    });
    if (!done.limit.empty()) throw LimitReached(done.limit);
  };
  std::vector<std::size_t> places(properties.size());
  std::iota(places.begin(), places.end(), 0);
  CheckOptions brief = options;
  if (properties.size() > 1) brief.most_effort = easy_effort;
  check_each(places, brief);
  std::erase_if(places, [&](std::size_t place) { return !results[place].wants_more_effort; });
  check_each(places, options);
  return results;
}

}  // namespace microtome::rs
