#pragma once

#include <memory>
#include <unordered_map>

#include "csp/model/evaluator.hpp"

namespace microtome::csp {

struct Transition {
  Event event = tau;
  Value target = none;
  /// For an internal step, the event that was hidden, or else `tau`. For a visible step, the event again.
  Event revealed = tau;
  auto operator<=>(const Transition&) const = default;
};

/// Whether `derive` may save the work of unfolding where a visible event leads.
enum class Targets { Unfolded, FoldedIfMany, Folded };

/// The textbook operational semantics of CSP, on the states that an Evaluator makes. It explores each sequential
/// component, and it replays every witness.
class Semantics {
 public:
  /// A null `unfolding` compresses nothing.
  explicit Semantics(Evaluator& evaluator, Unfolding* unfolding = nullptr)
      : evaluator_(evaluator), values_(evaluator.values()), unfolding_(unfolding) {}

  Value process(const Expr& expr) { return evaluator_.process(expr, unfolding_); }

  /// In order of event. With a `goal`, only those that lead to it, at far less cost in a wide parallel
  /// composition.
  const std::vector<Transition>& transitions(Value state, Value goal = none);
  /// As transitions, for a caller that keeps them itself.
  std::vector<Transition> derive(Value state, Value goal = none, Targets targets = Targets::Unfolded);
  /// The state of a target that has been left folded. Any other stays as it is.
  Value unfold(Value later);

  /// The states that internal steps lead to from `states`, these included.
  std::vector<Value> closure(std::vector<Value> states);
  /// The closure of the states that `event` leads to.
  std::vector<Value> after(const std::vector<Value>& states, Event event);

  Evaluator& evaluator() { return evaluator_; }

 private:
  Transition step_to_end(Value operand);
  Value settled(Value state);
  void derive_synchronising_choice(Value state, std::vector<Transition>& out);
  void derive_synchronising_interrupt(Value state, std::vector<Transition>& out);
  void derive_prioritised(Value state, std::vector<Transition>& out);
  void derive_choice(Value state, Targets targets, std::vector<Transition>& out);
  void derive_sequential(Value state, std::vector<Transition>& out);
  void derive_parallel(Value state, Value goal, std::vector<Transition>& out);
  void derive_relabelled(Value state, Value goal, std::vector<Transition>& out);
  Value goal_of_operand(Value state, Value goal, std::size_t operand) const;

  Evaluator& evaluator_;
  Values& values_;
  Unfolding* unfolding_;
  /// Numbers of states depend on what was evaluated before, and what `chase` picks must not. So it asks a second
  /// semantics, whose transitions on one event stay in the order in which they are written.
  std::unique_ptr<Semantics> as_written_;
  bool keeps_written_order_ = false;
  /// By state, where chasing its hidden steps ends.
  std::unordered_map<Value, Value> settled_;
  std::unordered_map<std::uint64_t, std::vector<Transition>> known_;
  std::uint64_t work_ = 0;
};

/// Whether an operator of this kind stays around its one operand for good, and only changes or withholds its
/// events.
inline bool is_wrapper(Kind kind) {
  return kind == Kind::Hide || kind == Kind::Rename || kind == Kind::Prioritise;
}
/// What the wrappers around a state hold.
Value unwrapped(const Values& values, Value state);
/// Whether a state is a parallel composition, perhaps in wrappers. It then stays one until it terminates.
bool is_composition(const Values& values, Value state);

/// Cuts what a stable state offers down to what it can be relied on for. Nothing can keep it from terminating.
inline void keep_reliable(std::vector<Event>& offered) {
  if (std::ranges::count(offered, tick) > 0) offered.assign(1, tick);
}

/// What a Relation renames `event` to: itself, if the relation does not mention it.
std::vector<Event> images(const Values& values, Value relation, Event event);

/// How one side of a Parallel state may take part in `event`.
enum class Part { Blocked, Alone, Shared };
Part part_in(Evaluator& evaluator, Value parallel, std::size_t side, Event event);

}  // namespace microtome::csp
