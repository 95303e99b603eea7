// The rules of a Boolean network as small decision diagrams. BuDDy would not do: it has one table and one order of
// variables for the whole process, whereas each rule is small in an order of its own, and each thread of a screen
// restricts the rules in its own way.
#pragma once

#include <cstdint>
#include <deque>
#include <span>
#include <unordered_map>
#include <utility>
#include <vector>

#include "support/budget.hpp"

namespace microtome::engine {

using Variable = std::uint32_t;

enum class Value : std::uint8_t { Off, On, Free };
constexpr Value value_of(bool on) {
  return on ? Value::On : Value::Off;
}

/// The states in which some variables have given values. A space with no free variable is one state.
using Space = std::vector<Value>;

struct Assignment {
  Variable node = 0;
  bool on = true;

  Assignment operator!() const { return {node, !on}; }
  auto operator<=>(const Assignment&) const = default;
};

/// The number of a function in its store.
using Function = std::uint32_t;

enum class Sign : std::uint8_t { Positive = 1, Negative = 2, Both = 3 };

/// A store of Boolean functions, in which equal diagrams are one. It is for one thread. A copy keeps the numbers.
class Functions {
 public:
  struct Decision {
    Variable variable = UINT32_MAX;
    Function low = 0;
    Function high = 0;
    /// Bit v % 64 is set for each variable v that the function reads.
    std::uint64_t mask = 0;
  };

  static constexpr Function constant(bool value) { return value ? 1 : 0; }
  static constexpr bool is_constant(Function function) { return function < 2; }
  static constexpr std::uint64_t mask_of(Variable variable) { return std::uint64_t{1} << (variable % 64); }

  const Decision& operator[](Function function) const { return decisions_[function]; }
  std::size_t size() const { return decisions_.size(); }

  /// Neither branch may read `variable`.
  Function decide(Variable variable, Function low, Function high);
  Function literal(Variable variable) { return decide(variable, 0, 1); }
  Function negation(Function function);
  /// These two are only for functions that test their variables in rising order.
  Function both(Function left, Function right, const Budget& budget);
  Function either(Function left, Function right, const Budget& budget);
  /// A function of another store, with its variable v named `names[v]`.
  Function import(Functions& other, Function function, std::span<const Variable> names);

  bool evaluate(Function function, const Space& state) const {
    while (!is_constant(function)) {
      const Decision& decision = decisions_[function];
      function = state[decision.variable] == Value::On ? decision.high : decision.low;
    }
    return function == 1;
  }
  /// On or Off if the function has that value in every state of the space.
  Value value_in(Function function, const Space& space);
  /// With the space's values put in. Only the variables that fall under `mask` are looked at.
  Function restricted(Function function, const Space& space, std::uint64_t mask = UINT64_MAX);
  Function restricted(Function function, Assignment assignment);

  /// The variables that have an effect, in rising order.
  const std::vector<Variable>& support(Function function);
  /// How each variable of the support acts.
  const std::vector<Sign>& signs(Function function);
  /// What is so in every state in which the function has this value.
  const std::vector<Assignment>& implied(Function function, bool value);

  /// Gives each decision the number `step(decision, of)`, where `of` gives that of a branch. The constants get
  /// `of_false` and `of_true`. Each decision is visited once, and `step` must not start another fold.
  template <class Step>
  std::uint32_t fold(Function function, std::uint32_t of_false, std::uint32_t of_true, Step&& step) {
    ++folds_;
    memos_[0] = {folds_, of_false};
    memos_[1] = {folds_, of_true};
    return fold_from(function, step);
  }

 private:
  struct Memo {
    std::uint64_t fold = 0;
    std::uint32_t result = 0;
  };
  struct Conjunction {
    Function left = 0;
    Function right = 0;
    Function result = 0;
  };

  template <class Step>
  std::uint32_t fold_from(Function function, Step& step) {
    if (memos_[function].fold == folds_) return memos_[function].result;
    const std::uint32_t result =
        step(function, Decision(decisions_[function]), [&](Function branch) { return fold_from(branch, step); });
    memos_[function] = {folds_, result};
    return result;
  }
  std::size_t slot_of(Variable variable, Function low, Function high) const;
  /// Whether some state makes `one` true and `other` false.
  bool exceeds(Function one, Function other, std::unordered_map<std::uint64_t, bool>& known);

  std::vector<Decision> decisions_{2};
  std::vector<Memo> memos_{2};
  std::uint64_t folds_ = 0;
  /// An open hash table of the decisions, in which 0 marks an empty slot.
  std::vector<Function> table_ = std::vector<Function>(64);
  /// By function, 0 where it is not yet known.
  std::vector<Function> negations_{1, 0};
  std::vector<Conjunction> conjunctions_;
  /// By function: a place in `supports_`, or 0 where it is not yet known.
  std::vector<std::uint32_t> support_places_{0, 0};
  std::deque<std::vector<Variable>> supports_{1};
  std::unordered_map<Function, std::vector<Sign>> signs_;
  std::unordered_map<std::uint64_t, std::vector<Assignment>> implied_;
};

}  // namespace microtome::engine
