#include "engine/kripke/checker.hpp"

#include <fmt/core.h>

#include "engine/ctl.hpp"
#include "support/option_names.hpp"
#include "support/text.hpp"

namespace microtome::engine {
namespace {

using logic::Formula;
using logic::Op;

/// A violation near the start shows in a small part of the graph, so the part grows in stages.
constexpr std::uint64_t states_of_first_stage = 500;
constexpr std::uint64_t growth_of_stages = 8;

/// G p and F p mean the same as AG p and AF p, which every engine can take.
Formula in_ctl_if_simple(const Formula& formula) {
  const bool is_simple = (formula.op == Op::Globally || formula.op == Op::Finally) &&
                         logic::logic_of(formula.operands[0]) == logic::Logic::Assertion;
  return is_simple ? logic::unary(Op::ForAll, formula) : formula;
}

void confirm(KripkeStructure& structure, const Demonstration& run) {
  const auto& [states, labels] = run.path;
  for (std::size_t step = 0; step < states.size(); ++step) {
    bool has_successor = false;
    bool has_step = step == labels.size();
    structure.successors(states[step], [&](StepLabel label, PackedState next) {
      has_successor = true;
      has_step = has_step || (label == labels[step] && std::ranges::equal(next, states[step + 1]));
      return !has_step;
    });
    ensure(has_step, "each step of a witness can happen");
    ensure(step < labels.size() || run.loop_start != step || !has_successor, "a run that stops cannot go on");
  }
  ensure(!run.loop_start || states[*run.loop_start] == states.back(), "a loop closes");
}

template <class Answer>
PropertyResult unless_limited(Answer&& answer) {
  try {
    return answer();
  } catch (const LimitReached& limit) {
    return {.limit = limit.what()};
  }
}

}  // namespace

Turn KripkeChecker::explore_for(const std::function<bool(ExploredStructure&)>& explicitly, Allowance allowance) {
  while (!explored_ || !explicitly(*explored_)) {
    const std::uint64_t size = explored_ ? explored_->graph().size() : 0;
    if (explored_ && explored_->graph().complete)
      throw LimitReached(explored_->bound() + ", and the search goes no further");
    if (size > options_.most_states)
      throw LimitReached(fmt::format("there are more than {}; " OPTION("max-states") " allows more",
                                     counted(options_.most_states, "state")));
    if (explored_ && explored_->graph().labels.size() * growth_of_stages > allowance.transitions())
      return Turn::NeedsMore;
    explored_.reset();
    explored_ = std::make_unique<ExploredStructure>(
        structure_, std::min(std::max(size * growth_of_stages, states_of_first_stage), options_.most_states),
        budget_);
  }
  return Turn::Answered;
}

bool KripkeChecker::saturate(Allowance allowance) {
  if (saturated_) return true;
  SymbolicStructure& network = *structure_.symbolic();
  auto space =
      std::make_unique<mdd::StateSpace>(network, budget_, mdd::Options{.allowance = allowance.network_work()});
  if (network.meets_bound(*space, space->reachable())) {
    if (options_.engine == Engine::Saturation)
      throw LimitReached("saturation needs a model that stays within its bounds");
    return false;
  }
  space->lift_allowance();
  saturated_ = std::move(space);
  sets_.emplace(new_space());
  return true;
}

mdd::CtlSpace KripkeChecker::new_space() {
  return {*saturated_, [this](logic::AtomId atom, const mdd::StateSet& states) {
            return atom == deadlock_atom ? saturated_->disabling(states, saturated_->all_events())
                                         : structure_.symbolic()->satisfying(atom, *saturated_, states);
          }};
}

PropertyResult KripkeChecker::ask(const std::function<bool(ExploredStructure&)>& explicitly,
                                  const std::function<void()>& by_saturation) {
  const bool can_saturate = by_saturation && structure_.symbolic() != nullptr;
  if (options_.engine == Engine::Saturation && !can_saturate)
    throw LimitReached("saturation takes neither LTL nor time; use " OPTION("engine") " explicit");
  const auto search = [&](Allowance allowance) { return explore_for(explicitly, allowance); };
  const auto saturate_and_answer = [&](Allowance allowance) {
    // Saturation cannot see past a bound, so it has nothing to add once the search has met one.
    if (explored_ && !explored_->bound().empty()) return Turn::Withdraws;
    try {
      if (!saturate(allowance)) return Turn::Withdraws;
      by_saturation();
    } catch (...) {
      sets_.reset();
      saturated_.reset();
      throw;
    }
    return Turn::Answered;
  };
  std::vector<Attempt> attempts;
  if (!can_saturate || !saturated_) attempts.push_back({Engine::Explicit, search});
  if (can_saturate) attempts.push_back({Engine::Saturation, saturate_and_answer});
  PropertyResult result{.engine = run_portfolio(std::move(attempts), options_.engine, budget_)};
  if (result.engine == Engine::Saturation) {
    if (saturated_count_.empty()) saturated_count_ = saturated_->count(saturated_->reachable());
    result.states = saturated_count_;
  } else if (!explored_->has_frontier()) {
    result.states = std::to_string(explored_->graph().size());
  }
  return result;
}

Decision KripkeChecker::decide_by_saturation(const Formula& formula) {
  mdd::CtlSpace space = new_space();
  space.start_among(space.here());
  CtlChecker checker(space);
  const bool is_true = checker.holds(formula);
  checker.demonstrate(formula);
  if (is_true && !checker.shown()) return {Verdict::Holds};
  Demonstration run{{.labels = {space.run().events.begin(), space.run().events.end()}}, space.loop_start()};
  for (const mdd::State& state : space.run().states)
    run.path.states.push_back(structure_.symbolic()->packed(state));
  return {verdict_of(is_true), std::move(run)};
}

KripkeResult KripkeChecker::check(const Formula& formula) {
  const Formula asked = in_ctl_if_simple(formula);
  Decision decision;
  std::function<void()> by_saturation;
  if (logic::logic_of(asked) != logic::Logic::Ltl) by_saturation = [&] { decision = decide_by_saturation(asked); };
  const auto explicitly = [&](ExploredStructure& part) {
    decision = part.decide(asked);
    return decision.verdict != Verdict::Unknown;
  };
  KripkeResult result{unless_limited([&] { return ask(explicitly, by_saturation); })};
  if (!result.limit.empty()) return result;
  if (decision.run) confirm(structure_, *decision.run);
  result.verdict = decision.verdict;
  result.run = std::move(decision.run);
  return result;
}

PropertyResult KripkeChecker::reaches(const Formula& assertion) {
  bool is_met = false;
  const auto explicitly = [&](ExploredStructure& part) {
    is_met = !part.where(assertion).empty();
    return is_met || !part.has_frontier();
  };
  PropertyResult result =
      unless_limited([&] { return ask(explicitly, [&] { is_met = !sets_->where(assertion).empty(); }); });
  if (result.limit.empty()) result.verdict = verdict_of(is_met);
  return result;
}

KripkeCensus KripkeChecker::census(const Formula& has_ended) {
  const Formula is_stuck = logic::binary(Op::And, logic::negation(has_ended), logic::atom(deadlock_atom));
  KripkeCensus census;
  const auto explicitly = [&](ExploredStructure& part) {
    if (part.has_frontier()) return false;
    census.transitions = std::to_string(part.graph().labels.size());
    census.deadlocks = std::to_string(part.where(is_stuck).size());
    return true;
  };
  const PropertyResult answer = ask(explicitly, [&] {
    census.transitions = saturated_->count_steps(saturated_->reachable(), saturated_->all_events());
    census.deadlocks = saturated_->count(sets_->where(is_stuck));
  });
  census.states = answer.states;
  census.engine = *answer.engine;
  return census;
}

ExploredStructure& KripkeChecker::widest_graph() {
  ask(
      [&](const ExploredStructure& part) {
        return part.graph().complete || part.graph().size() > options_.most_states;
      },
      nullptr);
  return *explored_;
}

ExploredStructure& KripkeChecker::whole_graph() {
  ask([](const ExploredStructure& part) { return !part.has_frontier(); }, nullptr);
  return *explored_;
}

}  // namespace microtome::engine
