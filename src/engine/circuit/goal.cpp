#include "engine/circuit/goal.hpp"

#include "support/error.hpp"

namespace microtome::engine {
namespace {

using logic::Formula;
using logic::Op;

/// Hands obligations down a formula. Where it could be met in two ways, an input guesses.
struct ObligationObserver {
  Circuit& circuit;
  std::span<const Signal> conditions;
  std::vector<Signal> breaches;
  /// Obligations that pass to the next step, and those of them that must not do so for ever.
  std::vector<Signal> deferred;
  std::vector<Signal> postponed;

  static bool is_immediate(const Formula& formula) { return logic::logic_of(formula) == logic::Logic::Assertion; }
  Signal value(const Formula& assertion) {
    return signal_of(circuit, assertion, [&](logic::AtomId id) { return conditions[id]; });
  }

  /// Meets what is `due` by `formula` where that is possible or guessed, and returns what is left.
  Signal try_to_meet(const Formula& formula, Signal due) {
    if (is_immediate(formula)) return circuit.both(due, !value(formula));
    const Signal guess = circuit.input();
    require(formula, circuit.both(due, guess));
    return circuit.both(due, !guess);
  }

  void defer(Signal latch, Signal due) {
    circuit.set_next(latch, due);
    deferred.push_back(due);
  }

  void require(const Formula& formula, Signal due) {
    if (is_immediate(formula)) {
      breaches.push_back(circuit.both(due, !value(formula)));
    } else if (formula.op == Op::And) {
      for (const Formula& operand : formula.operands) require(operand, due);
    } else if (formula.op == Op::Or) {
      std::vector<const Formula*> ways;
      for (const Formula& operand : formula.operands) ways.push_back(&operand);
      std::ranges::stable_partition(ways, [](const Formula* way) { return is_immediate(*way); });
      for (std::size_t i = 0; i + 1 < ways.size(); ++i) due = try_to_meet(*ways[i], due);
      require(*ways.back(), due);
    } else {
      require_over_time(formula, due);
    }
  }

  void require_over_time(const Formula& formula, Signal due) {
    const Signal carried = circuit.latch();
    const Formula& first = formula.operands.front();
    const Formula& last = formula.operands.back();
    if (formula.op == Op::Next) {
      defer(carried, due);
      require(last, carried);
      return;
    }
    due = circuit.either(due, carried);
    if (formula.op == Op::Finally || formula.op == Op::Until) {
      due = postponed.emplace_back(try_to_meet(last, due));
      if (formula.op == Op::Until) require(first, due);
    } else {
      ensure(formula.op == Op::Globally || formula.op == Op::Release,
             "an observer's formula is LTL without negation");
      require(last, due);
      if (formula.op == Op::Release) due = try_to_meet(first, due);
    }
    defer(carried, due);
  }
};

}  // namespace

std::vector<Signal> Goal::signals() const {
  if (!is_endless()) return {reached};
  std::vector<Signal> all = recurring;
  all.insert(all.end(), returning.begin(), returning.end());
  return all;
}

Goal satisfying_runs(Circuit& circuit, const Formula& formula, std::span<const Signal> conditions) {
  const Signal first_step = circuit.latch(Start::High);
  circuit.set_next(first_step, low);
  const Signal was_breached = circuit.latch();
  ObligationObserver observer{circuit, conditions, {was_breached}};
  observer.require(formula, first_step);
  const Signal breached = circuit.any(observer.breaches);
  circuit.set_next(was_breached, breached);
  if (!logic::uses(formula, Op::Globally) && !logic::uses(formula, Op::Release)) {
    return {.reached = circuit.both(!breached, !circuit.any(observer.deferred))};
  }
  Goal goal;
  if (observer.postponed.empty()) observer.postponed.push_back(low);
  for (const Signal waits : observer.postponed) goal.recurring.push_back(circuit.both(!breached, !waits));
  return goal;
}

Goal violating_steps(Circuit& circuit, const logic::Monitor& monitor, std::span<const Signal> conditions) {
  std::vector<Signal> waiting(monitor.boxes().size());
  for (Signal& latch : waiting) latch = circuit.latch();
  for (const std::uint32_t box : monitor.start().waiting) circuit.set_start(waiting[box], Start::High);
  std::vector<std::vector<Signal>> wakers(waiting.size());
  std::vector<Signal> violations;
  for (std::size_t box = 0; box < waiting.size(); ++box) {
    const Signal passed = circuit.both(waiting[box], conditions[box]);
    const logic::Monitor::Outcome& outcome = monitor.boxes()[box].outcome;
    if (outcome.violated) violations.push_back(passed);
    for (const std::uint32_t next : outcome.waiting) wakers[next].push_back(passed);
  }
  for (std::size_t box = 0; box < waiting.size(); ++box) circuit.set_next(waiting[box], circuit.any(wakers[box]));
  return {.reached = circuit.any(std::move(violations))};
}

LoopDetector detect_loops(Circuit& circuit, const Goal& goal) {
  const std::vector<bool> cone = circuit.cone(goal.signals());
  const std::vector<Circuit::Latch> latches = circuit.latches();
  const Signal was_inside = circuit.latch();
  const Signal inside = circuit.either(was_inside, circuit.input());
  circuit.set_next(was_inside, inside);
  std::vector<Signal> closes{inside};
  for (const Circuit::Latch& latch : latches) {
    if (!cone[latch.value.node()] || latch.next == latch.value) continue;
    const Signal copy = circuit.latch();
    const Signal at_loop_start = circuit.choose(was_inside, copy, latch.value);
    circuit.set_next(copy, at_loop_start);
    closes.push_back(!circuit.differ(at_loop_start, latch.next));
  }
  for (const Signal signal : goal.recurring) {
    const Signal was_seen = circuit.latch();
    circuit.set_next(was_seen, closes.emplace_back(circuit.either(was_seen, circuit.both(inside, signal))));
  }
  return {circuit.all(std::move(closes)), inside};
}

Signal exceeds_rounds(Circuit& circuit, const Goal& goal, std::size_t rounds) {
  Signal round_ends = goal.recurring[0];
  if (goal.recurring.size() > 1) {
    std::vector<Signal> was_seen;
    std::vector<Signal> seen;
    for (const Signal signal : goal.recurring)
      seen.push_back(circuit.either(was_seen.emplace_back(circuit.latch()), signal));
    round_ends = circuit.all(seen);
    for (std::size_t i = 0; i < seen.size(); ++i)
      circuit.set_next(was_seen[i], circuit.both(seen[i], !round_ends));
  }
  Signal exceeds = round_ends;
  for (std::size_t i = 0; i < rounds; ++i) {
    const Signal passed = circuit.latch();
    circuit.set_next(passed, circuit.either(passed, exceeds));
    exceeds = circuit.both(passed, round_ends);
  }
  return exceeds;
}

}  // namespace microtome::engine
