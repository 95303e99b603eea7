#include "logic/monitor.hpp"

#include <algorithm>
#include <map>

#include "support/error.hpp"
#include "support/sorted.hpp"

namespace microtome::logic {
namespace {

/// Numbers the boxes and ties each variable to its fixed point.
struct Synthesis {
  std::vector<const Formula*> boxes;
  std::map<const Formula*, std::uint32_t> box_numbers;
  std::map<const Formula*, const Formula*> binder_of;
  std::vector<const Formula*> scope;

  void visit(const Formula& formula) {
    if (formula.op == Op::Variable) {
      const auto binder = std::find_if(scope.rbegin(), scope.rend(),
                                       [&](const Formula* bound) { return bound->name == formula.name; });
      ensure(binder != scope.rend(), "an sHML formula is closed");
      binder_of[&formula] = *binder;
    } else if (formula.op == Op::Box) {
      box_numbers[&formula] = static_cast<std::uint32_t>(boxes.size());
      boxes.push_back(&formula);
      visit(formula.operands[1]);
    } else {
      if (formula.op == Op::Max) scope.push_back(&formula);
      for (const Formula& operand : formula.operands) visit(operand);
      if (formula.op == Op::Max) scope.pop_back();
    }
  }

  void unfold(const Formula& formula, Monitor::Outcome& outcome) const {
    if (formula.op == Op::Box) {
      outcome.waiting.push_back(box_numbers.at(&formula));
    } else if (formula.op == Op::Variable) {
      unfold(*binder_of.at(&formula), outcome);
    } else if (formula.op == Op::Violation) {
      outcome.violated = true;
      outcome.unmarked |= formula.indices.empty();
      outcome.marks.insert(outcome.marks.end(), formula.indices.begin(), formula.indices.end());
    } else {
      for (const Formula& operand : formula.operands) unfold(operand, outcome);
    }
  }

  Monitor::Outcome outcome_of(const Formula& formula) const {
    Monitor::Outcome outcome;
    unfold(formula, outcome);
    sort_unique(outcome.waiting);
    sort_unique(outcome.marks);
    return outcome;
  }
};

}  // namespace

Monitor::Monitor(const Formula& formula) {
  Synthesis synthesis;
  synthesis.visit(formula);
  for (const Formula* box : synthesis.boxes) {
    boxes_.push_back({box->operands[0], synthesis.outcome_of(box->operands[1])});
  }
  start_ = synthesis.outcome_of(formula);
}

std::vector<std::uint32_t> Monitor::advance(State& state, const Valuation& value_of) const {
  std::vector<std::uint32_t> violated;
  State next;
  for (const std::uint32_t index : state) {
    const Box& box = boxes_[index];
    if (!evaluate(box.assertion, value_of)) continue;
    if (box.outcome.violated) violated.push_back(index);
    next.insert(next.end(), box.outcome.waiting.begin(), box.outcome.waiting.end());
  }
  sort_unique(next);
  state = std::move(next);
  return violated;
}

}  // namespace microtome::logic
