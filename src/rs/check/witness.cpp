#include "rs/check/witness.hpp"

#include <map>
#include <set>

#include "logic/lasso.hpp"
#include "rs/check/positions.hpp"
#include "rs/model/moves.hpp"

namespace microtome::rs {
namespace {

using logic::Formula;
using logic::Op;

/// Beyond this many ways for the environment to have given the same contexts, it is not followed further.
constexpr std::size_t most_positions = 4096;
constexpr std::size_t most_loop_findings = 8;

struct Replay {
  std::vector<State> states;
  /// As many as there are states; the last is empty.
  std::vector<Pool> contexts;
};

Replay replay_witness(const Model& model, const Witness& witness, const Budget& budget) {
  const Pool nothing = empty_pool(model);
  Replay run{{initial_state(model)}};
  for (const auto& amounts : witness.contexts) {
    budget.poll({"steps replayed", run.contexts.size(), witness.contexts.size()});
    run.contexts.push_back(pool_with(nothing, amounts));
    run.states.push_back(textbook::next_state(model, run.states.back(), run.contexts.back()));
  }
  run.contexts.push_back(nothing);
  return run;
}

/// Finds the moves of the environment that give one step's context, without forming the product of parallel parts.
struct ContextMatcher {
  /// For each next state, the largest parts of the context that a move to it can give.
  using Ways = std::map<ProcessState, std::vector<Pool>>;

  const Model& model;
  const Pool& result;
  const Pool& context;
  const Pool& nothing;

  static void add(std::vector<Pool>& largest, const Pool& given) {
    if (std::ranges::any_of(largest, [&](const Pool& other) { return united(other, given) == other; })) return;
    std::erase_if(largest, [&](const Pool& other) { return united(other, given) == given; });
    largest.push_back(given);
    if (largest.size() > most_positions) throw LimitReached("too many ways to give a context");
  }

  std::vector<Move> moves(const ProcessState& state) const {
    return moves_of(model.contexts, state,
                    [&](GuardId guard) { return holds_in(model, model.contexts.guards[guard], result); });
  }
  bool is_parallel(const ProcessState& state) const {
    return model.contexts[state.id].kind == Process::Kind::Parallel;
  }
  bool is_stuck(const ProcessState& state) const {
    if (!is_parallel(state)) return moves(state).empty();
    return std::ranges::any_of(state.parts, [&](const ProcessState& part) { return is_stuck(part); });
  }

  Ways ways(const ProcessState& state) const {
    if (is_parallel(state)) return parallel_ways(state);
    Ways found;
    for (const Move& move : moves(state)) {
      const Offer offer = offer_of(model.contexts, move);
      Pool given = pool_with(nothing, offer.supplied);
      for (const EntityId entity : offer.optional) {
        if (context.contains(entity)) given.add(Amount{entity});
      }
      withhold(model, given);
      if (united(given, context) == context) add(found[move.next], given);
    }
    return found;
  }

  Ways parallel_ways(const ProcessState& state) const {
    Ways product{{ProcessState{state.id}, {nothing}}};
    for (const ProcessState& part : state.parts) {
      Ways longer;
      for (const auto& [next, parts_given] : ways(part)) {
        for (const auto& [start, givens] : product) {
          ProcessState whole = start;
          whole.parts.push_back(next);
          std::vector<Pool>& largest = longer[whole];
          for (const Pool& given : givens) {
            for (const Pool& more : parts_given) add(largest, united(given, more));
          }
          if (longer.size() > most_positions) throw LimitReached("too many ways to give a context");
        }
      }
      product = std::move(longer);
    }
    return product;
  }
};

bool environment_allows(const Model& model, const Witness& witness, const Replay& run, const Budget& budget) {
  const std::size_t length = witness.contexts.size();
  const auto matcher = [&](std::size_t step) {
    return ContextMatcher{model, run.states[step].result, run.contexts[step], run.contexts.back()};
  };
  const auto after = [&](std::set<ProcessState> positions, std::size_t first, std::size_t end) {
    for (std::size_t step = first; step < end; ++step) {
      budget.poll({"steps replayed", step, length});
      std::set<ProcessState> next;
      for (const ProcessState& position : positions) {
        for (const auto& [target, givens] : matcher(step).ways(position)) {
          if (std::ranges::count(givens, run.contexts[step]) > 0) next.insert(target);
        }
        if (next.size() > most_positions) throw LimitReached("too many ways to give a context");
      }
      positions = std::move(next);
    }
    return positions;
  };
  const std::size_t stem = witness.ending == Witness::Ending::Loops ? witness.loop_start : length;
  return std::ranges::any_of(after({start_of(model.contexts, model.contexts.environment)}, 0, stem),
                             [&](const ProcessState& position) {
                               if (witness.ending == Witness::Ending::Stops)
                                 return matcher(length).is_stuck(position);
                               return after({position}, stem, length).contains(position);
                             });
}

Position position_at(const Model& model, const Replay& run, std::size_t step) {
  return {model, run.states[step].result, run.contexts[step], step + 1 < run.states.size()};
}

void confirm_replay(const Model& model, const Witness& witness, const Replay& run, const Budget& budget) {
  try {
    ensure(environment_allows(model, witness, run, budget), "the environment can give a witness's contexts");
  } catch (const LimitReached&) {
    budget.check();
  }
  ensure(witness.ending != Witness::Ending::Loops || run.states.back() == run.states[witness.loop_start],
         "a witness's loop closes");
  for (const auto& [step, condition] : witness.findings) {
    ensure(position_at(model, run, step).holds(condition), "what a witness shows is true of its replay");
  }
}

/// An observer may have gone round the model's loop several times, or entered it late.
void tighten_loop(Witness& witness, Replay& run) {
  const auto is_same_step = [&](std::size_t i, std::size_t j) {
    return run.contexts[i] == run.contexts[j] && run.states[i] == run.states[j];
  };
  const std::size_t length = witness.contexts.size();
  const auto is_period = [&](std::size_t period) {
    std::size_t step = witness.loop_start + period;
    if ((length - witness.loop_start) % period != 0) return false;
    while (step < length && is_same_step(step, step - period)) ++step;
    return step == length;
  };
  std::size_t period = 1;
  while (!is_period(period)) ++period;
  while (witness.loop_start > 0 && is_same_step(witness.loop_start - 1, witness.loop_start - 1 + period))
    --witness.loop_start;
  witness.contexts.resize(witness.loop_start + period);
  run.states.resize(witness.contexts.size() + 1);
  run.contexts.erase(run.contexts.begin() + std::ssize(witness.contexts), run.contexts.end() - 1);
}

/// The conditions along a run. A run that is left open goes on with all of them false, which for a formula without
/// negation is the worst that could follow.
struct Justifier {
  const RunQuery& query;
  Witness& witness;
  std::vector<std::vector<bool>> letters;
  std::size_t loop_start = 0;

  std::vector<bool> values(const Formula& formula) const {
    return logic::values_on_lasso(formula, letters.size(), loop_start,
                                  [&](std::size_t at, logic::AtomId id) { return letters[at][id]; });
  }
  std::size_t next(std::size_t at) const { return at + 1 < letters.size() ? at + 1 : loop_start; }

  /// Notes the conditions that make `formula` true at a position; of those that last for ever, a few on the loop.
  void justify(const Formula& formula, std::size_t at) {
    if (formula.op == Op::Atom) {
      witness.findings.push_back({at, query.conditions[formula.atom]});
    } else if (formula.op == Op::And) {
      for (const Formula& operand : formula.operands) justify(operand, at);
    } else if (formula.op == Op::Or) {
      justify(*std::ranges::find_if(formula.operands,
                                    [&](const Formula& operand) -> bool { return values(operand)[at]; }),
              at);
    } else if (formula.op == Op::Next) {
      justify(formula.operands[0], next(at));
    } else {
      justify_over_time(formula, at);
    }
  }

  void justify_over_time(const Formula& formula, std::size_t at) {
    const bool is_release = formula.op == Op::Release;
    const std::vector<bool> ends = formula.op == Op::Globally
                                       ? std::vector<bool>(letters.size())
                                       : values(is_release ? formula.operands.front() : formula.operands.back());
    for (std::size_t i = 0; i < letters.size() && !ends[at]; ++i) at = next(at);
    if (ends[at] && is_release) justify(formula.operands.front(), at);
    if (ends[at]) return justify(formula.operands.back(), at);
    const bool is_simple = logic::logic_of(formula.operands.back()) == logic::Logic::Assertion;
    const std::size_t end = std::min(letters.size(), loop_start + (is_simple ? most_loop_findings : 1));
    for (at = loop_start; at < end; ++at) justify(formula.operands.back(), at);
  }
};

}  // namespace

Model completed(Model model, const Assumptions& completion) {
  const std::vector<UncertainPart> parts = uncertain_parts(model);
  // A reaction that is blanked out fires at every step, so an atom that asks for it becomes one that is never
  // true.
  const Atom impossible = model.entity_count() == 0 ? Atom{.kind = Atom::Kind::NonEmpty}
                                                    : Atom{.set = StepSet::C, .amounts = {{0, highest_level}}};
  for (std::size_t i = 0; i < parts.size(); ++i) {
    const auto [is_reaction, id] = parts[i];
    if (is_reaction) model.reactions[id].uncertain = false;
    if (!is_reaction && *completion[i]) model.initial.push_back({id});
    if (!is_reaction || *completion[i]) continue;
    model.reactions[id] = {};
    std::ranges::replace(model.atoms, Atom{.kind = Atom::Kind::Fired, .reaction = id}, impossible);
  }
  model.uncertain_initial.clear();
  return model;
}

Trace trace_of_witness(const Model& model, const Witness& witness) {
  const Pool nothing = empty_pool(model);
  std::vector<Pool> contexts;
  contexts.reserve(witness.contexts.size());
  for (const auto& amounts : witness.contexts) contexts.push_back(pool_with(nothing, amounts));
  return replay(model, initial_state(model), contexts);
}

void confirm_run(const Model& model, const Witness& witness, const Budget& budget) {
  confirm_replay(model, witness, replay_witness(model, witness, budget), budget);
}

void confirm_answer(const Model& model, const RunQuery& query, Witness& witness, const Budget& budget) {
  Replay run = replay_witness(model, witness, budget);
  confirm_replay(model, witness, run, budget);
  if (witness.ending == Witness::Ending::Loops) tighten_loop(witness, run);

  const std::size_t length = witness.contexts.size();
  const bool reads_last =
      witness.ending == Witness::Ending::Stops || (witness.ending == Witness::Ending::Open && query.ends_in_state);
  Justifier justifier{query, witness};
  for (std::size_t step = 0; step < length + (reads_last ? 1 : 0); ++step) {
    const Position position = position_at(model, run, step);
    std::vector<bool>& letter = justifier.letters.emplace_back();
    for (const Condition& condition : query.conditions) {
      letter.push_back((step < length || witness.ending == Witness::Ending::Stops || condition.on_state) &&
                       position.holds(condition));
    }
  }
  if (query.monitor) {
    logic::Monitor::State waiting = query.monitor->start().waiting;
    bool violated = query.monitor->start().violated;
    for (std::size_t step = 0; step < length; ++step) {
      violated = !query.monitor->advance(waiting, position_at(model, run, step).valuation(false)).empty();
    }
    return ensure(violated, "a witness violates its monitor");
  }
  if (witness.ending == Witness::Ending::Open) justifier.letters.emplace_back(query.conditions.size());
  justifier.loop_start =
      witness.ending == Witness::Ending::Loops ? witness.loop_start : justifier.letters.size() - 1;
  ensure(justifier.values(query.whole())[0], "a witness has the property that it is to show");
  justifier.justify(query.shape, 0);
}

}  // namespace microtome::rs
