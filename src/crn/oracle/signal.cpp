// Time windows in continuous time, by arithmetic on intervals (Maler and Nickovic, "Monitoring temporal properties
// of continuous signals", 2004). Every operator is reduced to not, or and until.

#include "crn/oracle/signal.hpp"

#include <algorithm>
#include <cmath>

#include "crn/sim/simulator.hpp"

namespace microtome::crn {
namespace {

/// `stretch` starts no earlier than those before it.
void extend(Signal& signal, Stretch stretch) {
  if (stretch.from >= stretch.to) return;
  if (!signal.empty() && stretch.from <= signal.back().to) {
    signal.back().to = std::max(signal.back().to, stretch.to);
  } else {
    signal.push_back(stretch);
  }
}

Signal complement(const Signal& signal) {
  Signal gaps;
  double from = -forever;
  for (const Stretch& stretch : signal) {
    extend(gaps, {from, stretch.from});
    from = stretch.to;
  }
  extend(gaps, {from, forever});
  return gaps;
}

Signal either(const Signal& one, const Signal& other) {
  Signal sorted;
  std::ranges::merge(one, other, std::back_inserter(sorted), {}, &Stretch::from, &Stretch::from);
  Signal joined;
  for (const Stretch& stretch : sorted) extend(joined, stretch);
  return joined;
}

Signal until(const Signal& kept, const Signal& goal, logic::TimeWindow window) {
  Signal result;
  auto first = goal.begin();
  for (const Stretch& keep : kept) {
    while (first != goal.end() && first->to <= keep.from) ++first;
    // The goal may begin at the very moment that the other ends.
    for (auto reach = first; reach != goal.end() && reach->from <= keep.to; ++reach) {
      const double last = std::min(reach->to, keep.to) - window.from;
      const bool includes_last = reach->to > keep.to && window.from > 0;
      extend(result,
             {std::max(reach->from - window.to, keep.from), includes_last ? std::nextafter(last, forever) : last});
    }
  }
  return window.from == 0 ? either(result, goal) : result;
}

double latest_of(const std::vector<Evidence>& evidence) {
  return std::ranges::max(evidence, {}, &Evidence::time).time;
}

}  // namespace

void append_change(std::vector<LetterChange>& changes, double time, Letter letter) {
  changes.push_back(
      {changes.empty() ? time : std::max(time, std::nextafter(changes.back().time, forever)), letter});
}

Signal signal_of(const logic::Formula& formula, std::span<const LetterChange> changes) {
  using logic::Op;
  const auto part = [&](std::size_t i) { return signal_of(formula.operands[i], changes); };
  const logic::TimeWindow window = formula.window.value_or(logic::TimeWindow{0, forever});
  Signal signal;
  switch (formula.op) {
    case Op::True: return complement({});
    case Op::False: return {};
    case Op::Atom:
      for (std::size_t i = 0; i < changes.size(); ++i) {
        if (((changes[i].letter >> formula.atom) & 1) == 0) continue;
        extend(signal,
               {i == 0 ? -forever : changes[i].time, i + 1 < changes.size() ? changes[i + 1].time : forever});
      }
      return signal;
    case Op::Not: return complement(part(0));
    case Op::Or:
      for (std::size_t i = 0; i < formula.operands.size(); ++i) signal = either(signal, part(i));
      return signal;
    case Op::And:
      for (std::size_t i = 0; i < formula.operands.size(); ++i) signal = either(signal, complement(part(i)));
      return complement(signal);
    case Op::Implies: return either(complement(part(0)), part(1));
    case Op::Finally: return until(complement({}), part(0), window);
    case Op::Globally: return complement(until(complement({}), complement(part(0)), window));
    case Op::Until: return until(part(0), part(1), window);
    case Op::Release: return complement(until(complement(part(0)), complement(part(1)), window));
    default: throw InternalError("this operator has no meaning in continuous time");
  }
}

bool holds_at(const Signal& signal, double time) {
  const auto stretch = std::ranges::upper_bound(signal, time, {}, &Stretch::to);
  return stretch != signal.end() && stretch->from <= time;
}

double moment_of_loss(const logic::Formula& formula, std::span<const LetterChange> changes, double time) {
  return latest_of(evidence_of_loss(formula, changes, time));
}

std::vector<Evidence> evidence_of_loss(const logic::Formula& formula, std::span<const LetterChange> changes,
                                       double time) {
  using logic::Op;
  const auto& parts = formula.operands;
  const logic::TimeWindow window = formula.window.value_or(logic::TimeWindow{0, forever});
  const auto first_false = [&](const logic::Formula& part, double from) {
    const Signal signal = signal_of(part, changes);
    return holds_at(signal, from) ? std::ranges::upper_bound(signal, from, {}, &Stretch::to)->to : from;
  };
  const auto loss_from = [&](const logic::Formula& part, double from) {
    const double broken = first_false(part, from);
    return broken == forever ? std::vector<Evidence>{{forever, logic::atoms_of(part)}}
                             : evidence_of_loss(part, changes, broken);
  };
  std::vector<Evidence> found;
  switch (formula.op) {
    case Op::Globally:
    case Op::Release: return loss_from(parts.back(), time + window.from);
    case Op::Until:
      return {{std::min(time + window.to, latest_of(loss_from(parts[0], time))), logic::atoms_of(formula)}};
    case Op::Implies:
      found = evidence_of_loss(parts[1], changes, time);
      found.push_back({time, logic::atoms_of(parts[0])});
      return found;
    case Op::And:
    case Op::Or:
      // Every side of an "or" has to fail, and of an "and" the first to fail is enough.
      for (const logic::Formula& part : parts) {
        if (first_false(part, time) > time) continue;
        std::vector<Evidence> own = evidence_of_loss(part, changes, time);
        if (formula.op == Op::Or) {
          std::ranges::move(own, std::back_inserter(found));
        } else if (found.empty() || latest_of(own) < latest_of(found)) {
          found = std::move(own);
        }
      }
      if (found.empty()) found.push_back({formula.op == Op::And ? forever : time});
      return found;
    default: return {{time + lookahead_of(formula), logic::atoms_of(formula)}};
  }
}

double lookahead_of(const logic::Formula& formula) {
  double ahead = 0;
  for (const logic::Formula& operand : formula.operands) ahead = std::max(ahead, lookahead_of(operand));
  if (formula.op < logic::Op::Next) return ahead;
  return formula.window ? ahead + formula.window->to : forever;
}

}  // namespace microtome::crn
