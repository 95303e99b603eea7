// The tableau of Gerth, Peled, Vardi and Wolper, with acceptance on edges as in Couvreur's version. A state is a
// set of obligations. Unfolding them gives what this step must satisfy and what is left for the next; an edge is
// in the acceptance set of an until unless it puts that until off.

#include "logic/buchi.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "support/error.hpp"

namespace microtome::logic {
namespace {

using NumberSet = std::set<std::uint32_t>;

/// A formula in negation normal form. Op::Atom and Op::Not stand for the condition `left` and its negation.
struct Obligation {
  Op op;
  std::uint32_t left = 0;
  std::uint32_t right = 0;
  auto operator<=>(const Obligation&) const = default;
};

/// One way to meet a set of obligations.
struct Unfolding {
  NumberSet required;
  NumberSet forbidden;
  NumberSet next;
  Marks postponed = 0;

  bool asks_no_more_than(const Unfolding& other) const {
    return (postponed & ~other.postponed) == 0 && std::ranges::includes(other.required, required) &&
           std::ranges::includes(other.forbidden, forbidden) && std::ranges::includes(other.next, next);
  }
};
using Unfoldings = std::vector<Unfolding>;

class Tableau {
 public:
  explicit Tableau(const Budget& budget) : budget_(budget) {}

  BuchiAutomaton build(const Formula& formula) {
    state_of({normal_form(formula, true)});
    while (automaton_.edges.size() < states_.size()) {
      Unfoldings ways(1);
      for (const std::uint32_t obligation : states_[automaton_.edges.size()])
        ways = both(ways, unfold(obligation));
      std::vector<BuchiEdge> edges;
      for (const Unfolding& way : ways) {
        edges.push_back({{way.required.begin(), way.required.end()},
                         {way.forbidden.begin(), way.forbidden.end()},
                         state_of(way.next),
                         automaton_.all_marks & ~way.postponed});
      }
      automaton_.edges.push_back(std::move(edges));
    }
    return std::move(automaton_);
  }

 private:
  std::uint32_t make(Obligation obligation) {
    const auto [entry, is_new] = numbers_.try_emplace(obligation, obligations_.size());
    if (!is_new) return entry->second;
    obligations_.push_back(obligation);
    if (obligation.op == Op::Until) {
      if (mark_of_.size() == most_acceptance_sets) {
        throw LimitReached("an LTL formula may have at most 63 different eventualities");
      }
      const Marks mark = Marks{1} << mark_of_.size();
      automaton_.all_marks |= mark_of_[entry->second] = mark;
    }
    return entry->second;
  }

  std::uint32_t normal_form(const Formula& formula, bool positive) {
    ensure(!formula.window, "a formula with a time window has no Büchi automaton");
    const auto part = [&](std::size_t index) { return normal_form(formula.operands[index], positive); };
    const auto dual = [&](Op op, Op opposite) { return positive ? op : opposite; };
    if (formula.op == Op::Not) return normal_form(formula.operands[0], !positive);
    if (formula.op == Op::True) return make({dual(Op::True, Op::False)});
    if (formula.op == Op::False) return make({dual(Op::False, Op::True)});
    if (logic_of(formula) == Logic::Assertion) {
      auto& conditions = automaton_.conditions;
      const auto index = static_cast<std::uint32_t>(std::ranges::find(conditions, formula) - conditions.begin());
      if (index == conditions.size()) conditions.push_back(formula);
      return make({dual(Op::Atom, Op::Not), index});
    }
    switch (formula.op) {
      case Op::And:
      case Op::Or: {
        const Op op = (formula.op == Op::And) == positive ? Op::And : Op::Or;
        std::uint32_t joined = part(0);
        for (std::size_t i = 1; i < formula.operands.size(); ++i) joined = make({op, joined, part(i)});
        return joined;
      }
      case Op::Implies: return make({dual(Op::Or, Op::And), normal_form(formula.operands[0], !positive), part(1)});
      case Op::Next: return make({Op::Next, part(0)});
      case Op::Finally: return make({dual(Op::Until, Op::Release), make({dual(Op::True, Op::False)}), part(0)});
      case Op::Globally: return make({dual(Op::Release, Op::Until), make({dual(Op::False, Op::True)}), part(0)});
      case Op::Until: return make({dual(Op::Until, Op::Release), part(0), part(1)});
      case Op::Release: return make({dual(Op::Release, Op::Until), part(0), part(1)});
      default: throw InternalError("only LTL has Büchi automata");
    }
  }

  Unfoldings unfold(std::uint32_t number) {
    if (const auto known = unfolded_.find(number); known != unfolded_.end()) return known->second;
    const auto [op, left, right] = obligations_[number];
    Unfoldings ways;
    switch (op) {
      case Op::True: ways.emplace_back(); break;
      case Op::Atom: ways.push_back({.required = {left}}); break;
      case Op::Not: ways.push_back({.forbidden = {left}}); break;
      case Op::Next: ways.push_back({.next = {left}}); break;
      case Op::And: ways = both(unfold(left), unfold(right)); break;
      case Op::Or: ways = either(unfold(left), unfold(right)); break;
      case Op::Until:
        ways = either(unfold(right), both(unfold(left), {{.next = {number}, .postponed = mark_of_[number]}}));
        break;
      case Op::Release: ways = both(unfold(right), either(unfold(left), {{.next = {number}}})); break;
      default: break;
    }
    return unfolded_[number] = ways;
  }

  void add(Unfoldings& ways, Unfolding way) {
    budget_.poll({"automaton edges built", ++work_});
    if (std::ranges::any_of(ways, [&](const Unfolding& known) { return known.asks_no_more_than(way); })) return;
    std::erase_if(ways, [&](const Unfolding& known) { return way.asks_no_more_than(known); });
    ways.push_back(std::move(way));
  }

  Unfoldings either(Unfoldings ways, const Unfoldings& others) {
    for (const Unfolding& way : others) add(ways, way);
    return ways;
  }

  Unfoldings both(const Unfoldings& these, const Unfoldings& those) {
    Unfoldings ways;
    for (const Unfolding& one : these) {
      for (Unfolding way : those) {
        way.required.insert(one.required.begin(), one.required.end());
        way.forbidden.insert(one.forbidden.begin(), one.forbidden.end());
        way.next.insert(one.next.begin(), one.next.end());
        way.postponed |= one.postponed;
        if (std::ranges::none_of(way.required,
                                 [&](std::uint32_t index) { return way.forbidden.contains(index); })) {
          add(ways, std::move(way));
        }
      }
    }
    return ways;
  }

  /// `f R g` unfolds g anyway, so g need not be listed beside it. That keeps n fairness assumptions to one state.
  std::uint32_t state_of(const NumberSet& obligations) {
    NumberSet needed = obligations;
    for (const std::uint32_t number : obligations) {
      if (obligations_[number].op == Op::Release) needed.erase(obligations_[number].right);
    }
    const auto [entry, is_new] = state_numbers_.try_emplace(needed, states_.size());
    if (is_new) states_.push_back(std::move(needed));
    return entry->second;
  }

  const Budget& budget_;
  BuchiAutomaton automaton_;
  std::vector<Obligation> obligations_;
  std::map<Obligation, std::uint32_t> numbers_;
  std::map<std::uint32_t, Marks> mark_of_;
  std::map<std::uint32_t, Unfoldings> unfolded_;
  std::vector<NumberSet> states_;
  std::map<NumberSet, std::uint32_t> state_numbers_;
  std::uint64_t work_ = 0;
};

}  // namespace

bool BuchiEdge::allows(const std::vector<bool>& letter) const {
  const auto holds = [&](std::uint32_t condition) { return letter[condition]; };
  return std::ranges::all_of(required, holds) && std::ranges::none_of(forbidden, holds);
}

std::vector<bool> BuchiAutomaton::letter(const Valuation& value_of) const {
  std::vector<bool> values(conditions.size());
  for (std::size_t i = 0; i < conditions.size(); ++i) values[i] = evaluate(conditions[i], value_of);
  return values;
}

BuchiAutomaton buchi_automaton(const Formula& formula, const Budget& budget) {
  return Tableau(budget).build(formula);
}

}  // namespace microtome::logic
