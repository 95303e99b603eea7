// The value of each temporal operator at a position follows from the letter there and their values at the next
// position. What is left of the formula after a prefix is therefore a function from those values to the verdict.
// Its truth table is a state of a deterministic automaton, which is built as far as runs lead.
//
// Windows are turned into bits of the letter. An outermost one is a fixed stretch of time: F[2,5] p is
// F(clock & p). One inside another operator slides along the run, so its value is known only a window's length
// later; the changes of that length are kept, and the automaton lags behind by as much.

#include "crn/oracle/oracle.hpp"

#include <algorithm>
#include <cmath>

#include "crn/sim/simulator.hpp"
#include "support/sorted.hpp"

namespace microtome::crn {

using logic::Op;

Oracle::Oracle(const logic::Formula& formula) {
  root_ = compile(formula, true);
  ensure(future_bits_ <= most_temporal_operators && windows_.size() <= most_temporal_operators,
         "the oracle is within the limits");
}

Oracle::Node Oracle::compile(const logic::Formula& formula, bool outermost) {
  if (formula.window) return compile_window(formula, outermost);
  const bool nests = (formula.op == Op::Finally && formula.operands[0].op == Op::Globally) ||
                     (formula.op == Op::Globally && formula.operands[0].op == Op::Finally);
  if (nests && !formula.operands[0].window) return {Op::Variable, future_bits_++, {at_rest(formula)}};

  const bool temporal = formula.op >= Op::Next;
  Node node{formula.op, temporal ? future_bits_++ : formula.atom};
  if (formula.op == Op::Atom) watched_ |= Letter{1} << formula.atom;
  if (formula.op == Op::Next) counts_firings_ = true;
  for (const logic::Formula& operand : formula.operands) {
    node.operands.push_back(compile(operand, outermost && !temporal));
  }
  return node;
}

Oracle::Node Oracle::compile_window(const logic::Formula& formula, bool outermost) {
  Node window{Op::Atom, static_cast<std::uint32_t>(most_oracle_atoms + windows_.size())};
  if (!outermost) {
    windows_.push_back({.bit = window.bit, .formula = formula});
    lookahead_ = std::max(lookahead_, lookahead_of(formula));
    for (const logic::AtomId atom : logic::atoms_of(formula)) watched_ |= Letter{1} << atom;
    return window;
  }
  windows_.push_back({window.bit, Stretch{formula.window->from, std::nextafter(formula.window->to, forever)}});
  Node node{formula.op, future_bits_++};
  for (const logic::Formula& operand : formula.operands) node.operands.push_back(compile(operand, false));
  node.operands.back() = {formula.op == Op::Globally ? Op::Implies : Op::And, 0, {window, node.operands.back()}};
  return node;
}

Oracle::Node Oracle::at_rest(const logic::Formula& formula) {
  if (formula.op == Op::Until && formula.window && formula.window->from > 0) {
    return {Op::And, 0, {at_rest(formula.operands[0]), at_rest(formula.operands[1])}};
  }
  if (formula.op >= Op::Next) return at_rest(formula.operands.back());
  Node node{formula.op, formula.atom};
  for (const logic::Formula& operand : formula.operands) node.operands.push_back(at_rest(operand));
  return node;
}

/// Adds the values of the temporal operators to `now`. With no `later`, the letter stays for ever.
bool Oracle::value(const Node& node, Letter letter, std::optional<Future> later, Future& now) {
  // Every operand is visited, since each may have bits to add.
  std::size_t true_operands = 0;
  bool first = false;
  bool last = false;
  for (const Node& operand : node.operands) {
    last = value(operand, letter, later, now);
    if (&operand == node.operands.data()) first = last;
    true_operands += last ? 1 : 0;
  }
  switch (node.op) {
    case Op::True: return true;
    case Op::False: return false;
    case Op::Atom: return ((letter >> node.bit) & 1) != 0;
    case Op::Not: return !first;
    case Op::And: return true_operands == node.operands.size();
    case Op::Or: return true_operands > 0;
    case Op::Implies: return !first || last;
    default: break;
  }
  const bool next = later ? ((*later >> node.bit) & 1) != 0 : last;
  const bool result = node.op == Op::Finally    ? last || next
                      : node.op == Op::Globally ? last && next
                      : node.op == Op::Until    ? last || (first && next)
                      : node.op == Op::Release  ? last && (first || next)
                                                : next;
  // The bit of X carries the value of its operand back by one position.
  now |= Future{node.op == Op::Next ? last : result} << node.bit;
  return result;
}

std::uint32_t Oracle::step(std::uint32_t state, Letter letter) {
  if (const auto known = residues_[state].next.find(letter); known != residues_[state].next.end()) {
    return known->second;
  }
  std::vector<bool> verdicts(std::size_t{1} << future_bits_);
  for (Future later = 0; later < verdicts.size(); ++later) {
    Future now = 0;
    const bool whole = value(root_, letter, later, now);
    verdicts[later] = state == 0 ? whole : residues_[state].verdicts[now];
  }
  const auto [entry, added] = residue_numbers_.emplace(verdicts, residues_.size());
  if (added) {
    const bool certain = std::count(verdicts.begin(), verdicts.end(), !verdicts[0]) == 0;
    residues_.push_back({std::move(verdicts), certain});
  }
  return residues_[state].next[letter] = entry->second;
}

/// Takes `state` from run.digested up to `end`, and returns the last letter.
Letter Oracle::digest(std::uint32_t& state, const Run& run, double end) {
  std::vector<Signal> signals;
  std::vector<double> moments{run.digested};
  for (const LetterChange& change : run.recent) moments.push_back(change.time);
  for (const Window& window : windows_) {
    signals.push_back(window.clock ? Signal{*window.clock} : signal_of(window.formula, run.recent));
    for (const Stretch& stretch : signals.back()) moments.insert(moments.end(), {stretch.from, stretch.to});
  }
  std::erase_if(moments, [&](double time) { return time < run.digested || time >= end; });
  sort_unique(moments);

  Letter letter = 0;
  for (const double time : moments) {
    letter = std::prev(std::ranges::upper_bound(run.recent, time, {}, &LetterChange::time))->letter;
    for (std::size_t i = 0; i < signals.size(); ++i)
      letter |= Letter{holds_at(signals[i], time)} << windows_[i].bit;
    state = step(state, letter);
  }
  return letter;
}

void Oracle::start(Run& run, Letter letter) {
  run.state = 0;
  run.letter = ~(letter & watched_);
  run.decided_at.reset();
  run.recent.clear();
  run.digested = 0;
  run.digest_at_size = 0;
  observe(run, 0, letter);
}

void Oracle::observe(Run& run, double time, Letter letter) {
  // Recent changes are folded into the automaton's state in batches, because each folding has a fixed cost.
  constexpr std::size_t shortest_digest = 32;
  letter &= watched_;
  if (run.decided_at || (letter == run.letter && !counts_firings_)) return;
  run.letter = letter;
  if (windows_.empty()) {
    run.state = step(run.state, letter);
  } else {
    append_change(run.recent, time, letter);
    const double known = time - lookahead_;
    if (run.recent.size() < std::max(run.digest_at_size, shortest_digest) || known <= run.digested) return;
    digest(run.state, run, known);
    run.digested = known;
    run.recent.erase(run.recent.begin(),
                     std::prev(std::ranges::upper_bound(run.recent, known, {}, &LetterChange::time)));
    // Waiting until the list has doubled keeps the cost of a change constant.
    run.digest_at_size = 2 * run.recent.size();
  }
  if (residues_[run.state].certain) run.decided_at = time;
}

bool Oracle::verdict(const Run& run, Letter letter) {
  std::uint32_t state = run.state;
  if (run.decided_at) return residues_[state].verdicts[0];
  if (!windows_.empty()) letter |= digest(state, run, forever);
  Future rest = 0;
  value(root_, letter, std::nullopt, rest);
  return residues_[state].verdicts[rest];
}

}  // namespace microtome::crn
