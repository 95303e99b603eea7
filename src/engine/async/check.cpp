#include "engine/async/check.hpp"

#include <fmt/core.h>

#include <cmath>

#include "engine/ctl.hpp"
#include "engine/explicit/state_graph.hpp"
#include "engine/mdd/ctl_space.hpp"
#include "support/text.hpp"

namespace microtome::engine {
namespace {

using logic::Formula;
using logic::Op;

/// This many states take a few milliseconds, which saturation would not notice.
constexpr std::uint64_t states_searched_first = 5000;

bool is_plain_assertion(const Formula& formula) {
  return logic::logic_of(formula) == logic::Logic::Assertion;
}
Formula always(Formula operand) {
  return logic::unary(Op::ForAll, logic::unary(Op::Globally, std::move(operand)));
}
Formula possibly(Formula operand) {
  return logic::unary(Op::Exists, logic::unary(Op::Finally, std::move(operand)));
}

bool has_only_plain_operators(const Formula& formula) {
  const bool restricted = (formula.op == Op::Exists || formula.op == Op::ForAll) && formula.operands.size() > 1;
  return !restricted && (!formula.window || formula.window->is_discrete) && formula.op != Op::Knows &&
         formula.op != Op::Common && std::ranges::all_of(formula.operands, has_only_plain_operators);
}

/// A run ends up in an attractor and visits all of it, so `FG p` and `GF p` depend on that attractor alone. For
/// any combination of such formulas, this is what the states of the attractor then satisfy.
std::optional<Formula> in_an_attractor(const Formula& formula) {
  if (const Formula* kept = operand_under(formula, Op::Finally, Op::Globally))
    return is_plain_assertion(*kept) ? std::optional(always(*kept)) : std::nullopt;
  if (const Formula* met = operand_under(formula, Op::Globally, Op::Finally))
    return is_plain_assertion(*met) ? std::optional(possibly(*met)) : std::nullopt;
  if (formula.op != Op::And && formula.op != Op::Or && formula.op != Op::Not && formula.op != Op::Implies)
    return std::nullopt;
  Formula converted = formula;
  for (Formula& operand : converted.operands) {
    std::optional<Formula> part = in_an_attractor(operand);
    if (!part) return std::nullopt;
    operand = std::move(*part);
  }
  return converted;
}

std::optional<Formula> with_probability_one(const Formula& formula) {
  if (is_plain_assertion(formula)) return formula;
  if (formula.op == Op::Finally) {
    const Formula& goal = formula.operands[0];
    if (goal.op == Op::Globally && is_plain_assertion(goal.operands[0]))
      return always(possibly(always(goal.operands[0])));
    if (!is_plain_assertion(goal)) return std::nullopt;
    // The goal stays possible for as long as it has not been reached.
    return logic::unary(Op::ForAll, logic::binary(Op::Release, goal, possibly(goal)));
  }
  if (formula.op == Op::Until && std::ranges::all_of(formula.operands, is_plain_assertion))
    return logic::unary(Op::ForAll,
                        logic::binary(Op::Release, formula.operands[1], logic::unary(Op::Exists, formula)));
  const auto assertions = std::ranges::count_if(formula.operands, is_plain_assertion);
  const bool distributes = formula.op == Op::And || formula.op == Op::Globally ||
                           (formula.op == Op::Or && assertions + 1 == std::ssize(formula.operands)) ||
                           (formula.op == Op::Implies && is_plain_assertion(formula.operands[0]));
  if (!distributes) {
    const std::optional<Formula> lasting = in_an_attractor(formula);
    return lasting ? std::optional(always(possibly(*lasting))) : std::nullopt;
  }
  if (const Formula& inner = formula.operands[0];
      formula.op == Op::Globally && inner.op == Op::Finally && is_plain_assertion(inner.operands[0])) {
    return always(possibly(inner.operands[0]));
  }
  Formula converted = formula;
  for (Formula& operand : converted.operands) {
    std::optional<Formula> part = with_probability_one(operand);
    if (!part) return std::nullopt;
    operand = std::move(*part);
  }
  return formula.op == Op::Globally ? logic::unary(Op::ForAll, std::move(converted)) : converted;
}

/// Finds an `AG EF g` whose `g` is about an attractor, and which the walk has shown to fail: gives that `EF g`.
const Formula* missed_ending(const Formula& formula, CtlChecker<mdd::CtlSpace>& checker) {
  const Formula* const kept = operand_under(formula, Op::ForAll, Op::Globally);
  const Formula* const goal = kept != nullptr ? operand_under(*kept, Op::Exists, Op::Finally) : nullptr;
  if (goal != nullptr) return is_plain_assertion(*goal) || checker.holds(*kept) ? nullptr : kept;
  const bool passes_on =
      kept != nullptr || formula.op == Op::And || formula.op == Op::Or || formula.op == Op::Implies;
  if (!passes_on || checker.holds(formula)) return nullptr;
  if (kept != nullptr) return missed_ending(*kept, checker);
  for (const Formula& operand : std::span(formula.operands).subspan(formula.op == Op::Implies ? 1 : 0)) {
    if (const Formula* found = missed_ending(operand, checker)) return found;
  }
  return nullptr;
}

/// Adds the states that break each `AG p` in `goal`, and those that meet each `EF p`.
void collect_telling_states(const Formula& goal, mdd::CtlSpace& space, std::vector<mdd::StateSet>& sets) {
  if (const Formula* kept = operand_under(goal, Op::ForAll, Op::Globally);
      kept != nullptr && is_plain_assertion(*kept))
    sets.push_back(space.all() - space.where(*kept));
  if (const Formula* met = operand_under(goal, Op::Exists, Op::Finally);
      met != nullptr && is_plain_assertion(*met))
    sets.push_back(space.where(*met));
  for (const Formula& operand : goal.operands) collect_telling_states(operand, space, sets);
}

/// Takes a walk that has lost sight of the goal of `ending` on to a final state or a loop, and says what that
/// shows.
std::string run_on(const Formula& ending, const AsyncModel& model, mdd::CtlSpace& space) {
  const Formula& goal = *operand_under(ending, Op::Exists, Op::Finally);
  const std::size_t lost_at = space.steps();
  std::vector<mdd::StateSet> telling;
  collect_telling_states(goal, space, telling);
  space.walk_into_attractor(telling);
  const Formula* const kept = operand_under(goal, Op::ForAll, Op::Globally);
  const std::string since = lost_at == 0 ? "No run" : fmt::format("From state {} on, no run", lost_at);
  if (kept == nullptr) return fmt::format("{} can end as the property demands.", since);
  const std::string text = formula_text(model, *kept);
  return fmt::format(
      "{} can reach and keep {}. {}", since, text,
      space.loop_start() == space.steps() ? "It is false in this final state." : "It is false again and again.");
}

}  // namespace

const Formula* operand_under(const Formula& formula, Op quantifier, Op temporal) {
  const bool fits = formula.op == quantifier && formula.operands[0].op == temporal && !formula.operands[0].window;
  return fits ? formula.operands[0].operands.data() : nullptr;
}

AsyncRun replayed(AsyncModel& model, AsyncRun run) {
  for (std::size_t i = 0; i < run.events.size(); ++i) {
    ensure(model.fire(run.events[i], run.states[i]) == run.states[i + 1], "each step of a witness can happen");
  }
  if (!run.loop_start) return run;
  ensure(run.states[*run.loop_start] == run.states.back(), "a loop closes");
  for (mdd::EventId event = 0; *run.loop_start == run.events.size() && event < model.events().size(); ++event) {
    ensure(!model.fire(event, run.states.back()), "a run that stops cannot go on");
  }
  return run;
}

Formula branching_form(const Formula& property, const Place& place) {
  if (!has_only_plain_operators(property))
    place.fail("time windows, knowledge and restricted steps have no meaning here",
               "for a stochastic network, P=? [F<=t p] gives the probability of p by a time");
  if (logic::logic_of(property) == logic::Logic::Ctl) return property;
  if (property.op == Op::Max && !property.operands[0].operands.empty() &&
      !property.operands[0].operands[0].operands.empty()) {
    const Formula& forbidden = property.operands[0].operands[0].operands[0];
    if (property == logic::never(forbidden)) return always(logic::negation(forbidden));
  }
  const std::optional<Formula> converted =
      logic::logic_of(property) == logic::Logic::Shml ? std::nullopt : with_probability_one(property);
  if (!converted)
    place.fail(
        "saturation cannot decide a formula of this form",
        "write it in CTL, or with G p, F p, p U q, GF p, FG p, & and p -> ...; only GF and FG may be joined by |");
  return *converted;
}

std::string formula_text(const AsyncModel& model, const Formula& formula) {
  return logic::to_text(formula, [&](logic::AtomId atom) {
    const std::string written = model.atom_text(atom);
    return formula.op != Op::Atom && !model.is_boolean() ? "(" + written + ")" : written;
  });
}

std::string AsyncChecker::ending_text(const Formula& formula, bool holds) const {
  const auto text = [&](const Formula& part) { return formula_text(model_, part); };
  if (const Formula* goal = operand_under(formula, Op::Exists, Op::Finally);
      goal != nullptr && (!holds || is_plain_assertion(*goal))) {
    return holds ? fmt::format("Here {} is true.", text(*goal))
                 : fmt::format("From this start no run can reach {}.", text(*goal));
  }
  const Formula* invariant = operand_under(formula, Op::ForAll, Op::Globally);
  if (holds || invariant == nullptr) return "";
  if (is_plain_assertion(*invariant)) return fmt::format("Here {} is false.", text(*invariant));
  const Formula* goal = operand_under(*invariant, Op::Exists, Op::Finally);
  if (goal == nullptr) return "";
  return fmt::format("From here no run can reach {}.", text(*goal));
}

/// A violated invariant is often violated soon, and that shows even when the states have no end.
Turn AsyncChecker::seek_nearby_violation(const Formula& formula, AsyncResult& result) {
  const Formula* invariant = operand_under(formula, Op::ForAll, Op::Globally);
  if (invariant == nullptr || !is_plain_assertion(*invariant) || !model_.inputs().empty()) return Turn::Withdraws;
  AsyncSystem system(model_, states_searched_first);
  const StateGraph graph = explore(system, budget_, states_searched_first);
  for (StateId id = 0; id < graph.size(); ++id) {
    const Amounts state = AsyncSystem::unpack(graph.states[id]);
    if (logic::evaluate(*invariant, [&](logic::AtomId atom) { return model_.holds(atom, state); })) continue;
    const Path path = graph.path_to(id);
    AsyncRun& run = result.run.emplace(AsyncRun{.events = {path.labels.begin(), path.labels.end()}});
    for (const std::vector<std::uint32_t>& packed : path.states) run.states.push_back(AsyncSystem::unpack(packed));
    result.verdict = Verdict::Fails;
    return Turn::Answered;
  }
  return Turn::Withdraws;
}

mdd::StateSet AsyncChecker::satisfying(logic::AtomId atom, const mdd::StateSet& states) {
  const std::vector<mdd::ComponentId> read = model_.read_by(atom);
  Amounts amounts(model_.initial_states().size());
  return space_->where(states, read, [&](std::span<const mdd::LocalState> locals) {
    for (std::size_t i = 0; i < read.size(); ++i) amounts[read[i]] = model_.amount(read[i], locals[i]);
    return model_.holds(atom, amounts);
  });
}

mdd::StateSet AsyncChecker::with_smallest_inputs(const mdd::StateSet& starts) {
  const std::vector<mdd::ComponentId> inputs = model_.inputs();
  double least = HUGE_VAL;
  const auto is_least_yet = [&](std::span<const mdd::LocalState> locals) {
    double sum = 0;
    for (std::size_t i = 0; i < inputs.size(); ++i) sum += model_.amount(inputs[i], locals[i]);
    least = std::min(least, sum);
    return sum == least;
  };
  // The first pass finds the least sum, and the second keeps the inputs that have it.
  return space_->where(space_->where(starts, inputs, is_least_yet), inputs, is_least_yet);
}

Turn AsyncChecker::label(const Formula& formula, AsyncResult& result) {
  if (!space_) {
    space_ = std::make_unique<mdd::StateSpace>(model_, budget_, model_.saturation_options(budget_));
    for (const logic::AtomId atom : model_.start_conditions())
      space_->narrow_initial(satisfying(atom, space_->initial()));
    if (space_->initial().empty()) throw LimitReached("none of the inputs meets the precondition");
  }
  const std::vector<std::vector<mdd::LocalState>> starts = model_.initial_states();
  mdd::CtlSpace space(*space_,
                      [&](logic::AtomId atom, const mdd::StateSet& states) { return satisfying(atom, states); });
  CtlChecker checker(space);
  const Formula denial = logic::unary(Op::Not, formula);
  const bool fails = checker.holds(denial);
  if (!model_.inputs().empty()) {
    const mdd::StateSet failing = space.here() & checker.satisfying(denial);
    result.inputs_checked = space_->count(space.here());
    result.inputs_failing = space_->count(failing);
    if (fails) space.start_among(with_smallest_inputs(failing));
  }
  // Narrows the start to one state, and to one that fails if any does.
  for (mdd::ComponentId id = 0; id < starts.size(); ++id) {
    const mdd::StateSet before = space.here();
    for (std::size_t i = 0; starts[id].size() > 1 && i < starts[id].size(); ++i) {
      space.start_among(space_->where(before, {id}, [&](auto locals) { return locals[0] == starts[id][i]; }));
      if (!space.here().empty() && checker.holds(denial) == fails) break;
    }
  }
  space.start_among(space.here());
  checker.demonstrate(denial.operands[0]);
  result.states = space_->count(space.all());
  result.verdict = verdict_of(!fails);
  if (!fails && !checker.shown()) return Turn::Answered;
  if (const Formula* ending = fails && !space.loop_start() ? missed_ending(denial.operands[0], checker) : nullptr)
    result.conclusion = run_on(*ending, model_, space);
  AsyncRun run{.events = space.run().events, .loop_start = space.loop_start()};
  for (const mdd::State& state : space.run().states) run.states.push_back(model_.amounts(state));
  for (const Finding& finding : checker.findings()) {
    ensure(logic::evaluate(*finding.formula,
                           [&](logic::AtomId atom) { return model_.holds(atom, run.states[finding.step]); }) ==
               finding.value,
           "a witness shows what it is said to");
  }
  for (const mdd::ComponentId input : fails ? model_.inputs() : std::vector<mdd::ComponentId>())
    result.inputs.emplace_back(model_.names()[input], run.states[0][input]);
  result.run = replayed(model_, std::move(run));
  return Turn::Answered;
}

AsyncResult AsyncChecker::check(const Formula& formula) {
  for (const logic::AtomId atom : logic::atoms_of(formula)) model_.read_by(atom);
  AsyncResult result{.decided_as = formula_text(model_, formula)};
  try {
    result.engine = run_portfolio(
        {{Engine::Explicit, [&](Allowance /*fixed*/) { return seek_nearby_violation(formula, result); }},
         {Engine::Saturation, [&](Allowance /*unlimited*/) { return label(formula, result); }}},
        Engine::Auto, budget_);
    if (result.run && result.conclusion.empty())
      result.conclusion = ending_text(formula, result.verdict == Verdict::Holds);
  } catch (const LimitReached& limit) {
    space_.reset();
    result = {{.limit = limit.what()}, result.decided_as};
  }
  return result;
}

}  // namespace microtome::engine
