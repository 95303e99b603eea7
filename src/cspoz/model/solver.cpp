#include "cspoz/model/solver.hpp"

#include <algorithm>

#include "support/sorted.hpp"

namespace microtome::cspoz {
namespace {

struct Interval {
  Number low = -infinity;
  Number high = infinity;

  bool empty() const { return low > high; }
  bool is_bounded() const { return low > -infinity && high < infinity; }
  /// One less than the number of values.
  std::uint64_t extent() const {
    return is_bounded() ? static_cast<std::uint64_t>(high) - static_cast<std::uint64_t>(low) : UINT64_MAX;
  }
};
constexpr Interval no_values{1, 0};

Interval intersection(Interval one, Interval other) {
  return {std::max(one.low, other.low), std::min(one.high, other.high)};
}

Interval hull(Interval one, Interval other) {
  if (one.empty() || other.empty()) return one.empty() ? other : one;
  return {std::min(one.low, other.low), std::max(one.high, other.high)};
}

/// Finds bounds on one unset slot from the slots that are set.
class Narrower {
 public:
  Narrower(Slot slot, std::span<const Number> frame) : slot_(slot), frame_(frame) {}

  /// Holds every value with which `term` can have the truth value `wanted`.
  Interval bounds(const Term& term, bool wanted) const {
    const auto& operands = term.operands;
    if (term.op == Op::Not) return bounds(operands[0], !wanted);
    if (term.op == Op::And || term.op == Op::Or) {
      const bool all = (term.op == Op::And) == wanted;
      Interval result = all ? Interval{} : no_values;
      for (const Term& operand : operands) {
        result = (all ? intersection : hull)(result, bounds(operand, wanted));
        if (all && result.empty()) break;
      }
      return result;
    }
    if (term.op == Op::Implies) {
      return (wanted ? hull : intersection)(bounds(operands[0], !wanted), bounds(operands[1], wanted));
    }
    if (term.op == Op::If) {
      return hull(intersection(bounds(operands[0], true), bounds(operands[1], wanted)),
                  intersection(bounds(operands[0], false), bounds(operands[2], wanted)));
    }
    if (is_comparison(term.op)) return compared(wanted ? term.op : opposite(term.op), operands[0], operands[1]);
    const Number value = evaluate(term, frame_);
    return value == unset || value == Number{wanted} ? Interval{} : no_values;
  }

 private:
  /// slope * slot + offset.
  struct Line {
    Number slope = 0;
    Number offset = 0;
  };

  std::optional<Line> line_of(const Term& term) const {
    if (term.op == Op::Read && term.number == slot_) return Line{1, 0};
    if (const Number value = evaluate(term, frame_); value != unset) return Line{0, value};
    if (term.op == Op::If) {
      const Number condition = evaluate(term.operands[0], frame_);
      return condition == unset ? std::nullopt : line_of(term.operands[condition != 0 ? 1 : 2]);
    }
    if (term.op == Op::Negate) return joined(Op::Subtract, Line{}, line_of(term.operands[0]));
    if (term.op < Op::Add || term.op > Op::Multiply) return std::nullopt;
    return joined(term.op, line_of(term.operands[0]), line_of(term.operands[1]));
  }

  static std::optional<Line> joined(Op op, std::optional<Line> left, std::optional<Line> right) {
    if (!left || !right) return std::nullopt;
    Line line;
    if (op == Op::Multiply) {
      if (left->slope != 0) std::swap(left, right);
      if (left->slope != 0 || __builtin_mul_overflow(left->offset, right->slope, &line.slope) ||
          __builtin_mul_overflow(left->offset, right->offset, &line.offset)) {
        return std::nullopt;
      }
    } else {
      const Number sign = op == Op::Add ? 1 : -1;
      line = {left->slope + sign * right->slope, left->offset + sign * right->offset};
    }
    const auto fits = [](Number value) { return value > -infinity && value < infinity; };
    return fits(line.slope) && fits(line.offset) ? std::optional(line) : std::nullopt;
  }

  Interval compared(Op op, const Term& left, const Term& right) const {
    const std::optional<Line> difference = joined(Op::Subtract, line_of(left), line_of(right));
    if (!difference) return {};
    const bool falls = difference->slope < 0;
    const Number slope = falls ? -difference->slope : difference->slope;
    const Number goal = falls ? difference->offset : -difference->offset;
    const auto at_most = [&](Number most) {
      return slope != 0 ? Interval{-infinity, floor_divide(most, slope)} : most >= 0 ? Interval{} : no_values;
    };
    const auto at_least = [&](Number least) {
      return slope != 0 ? Interval{-floor_divide(-least, slope), infinity} : least <= 0 ? Interval{} : no_values;
    };
    switch (falls ? mirrored(op) : op) {
      case Op::Equal: return intersection(at_most(goal), at_least(goal));
      case Op::Less: return at_most(goal - 1);
      case Op::LessOrEqual: return at_most(goal);
      case Op::Greater: return at_least(goal + 1);
      case Op::GreaterOrEqual: return at_least(goal);
      default: return hull(at_most(goal - 1), at_least(goal + 1));
    }
  }

  Slot slot_;
  std::span<const Number> frame_;
};

}  // namespace

Stage::Unknown unknown_in(const Class& spec, const Operation& operation, Slot slot) {
  const Variable& variable = spec.in_slot(slot, operation);
  const std::string owner = &operation == &spec.init ? " at the start" : " in " + operation.name;
  return {slot, variable.type.low, variable.type.high, variable.name + owner};
}

Stage stage_of(const Class& spec, const Operation& operation, const Effect& effect) {
  Stage stage{effect.predicate};
  for (const std::size_t index : effect.parameters)
    stage.unknowns.push_back(unknown_in(spec, operation, spec.parameter(index)));
  for (const VariableId variable : effect.writes)
    stage.unknowns.push_back(unknown_in(spec, operation, spec.primed(variable)));
  return stage;
}

std::vector<Stage> stages_of(const Class& spec, const Operation& operation) {
  std::vector<Stage> stages;
  // One effect may bound an input that another one uses, so all that have parameters are solved together.
  Effect communication;
  for (std::size_t index = 0; index < operation.parameters.size(); ++index)
    communication.parameters.push_back(index);
  for (const Effect& effect : operation.effects) {
    if (effect.parameters.empty()) {
      stages.push_back(stage_of(spec, operation, effect));
      continue;
    }
    communication.predicate = junction(Op::And, {communication.predicate, effect.predicate});
    communication.writes.insert(communication.writes.end(), effect.writes.begin(), effect.writes.end());
  }
  if (!operation.parameters.empty()) stages.push_back(stage_of(spec, operation, communication));
  return stages;
}

bool Solver::solve(std::span<const Stage> stages, std::vector<Number>& frame, const Found& found) {
  if (stages.empty()) return found();
  const Stage& stage = stages[0];
  const Stage::Unknown* narrowest = nullptr;
  Interval values;
  for (const Stage::Unknown& unknown : stage.unknowns) {
    if (frame[unknown.slot] != unset) continue;
    const Interval own =
        intersection({unknown.low, unknown.high}, Narrower(unknown.slot, frame).bounds(stage.predicate, true));
    if (own.empty()) return true;
    if (narrowest != nullptr && own.extent() >= values.extent()) continue;
    narrowest = &unknown;
    values = own;
    if (values.extent() == 0) break;
  }
  if (narrowest == nullptr) return evaluate(stage.predicate, frame) == 0 || solve(stages.subspan(1), frame, found);

  if (!values.is_bounded() || (samples_ && values.extent() >= sample_size)) {
    sampled = narrowest->name;
    values.low = std::clamp(-sample_size / 2, values.low, values.high - sample_size + 1);
    values.high = values.low + sample_size - 1;
  }
  const std::uint64_t count = values.extent() + 1;
  const std::uint64_t first = random_ != nullptr ? random_->below(count) : 0;
  bool goes_on = true;
  for (std::uint64_t i = 0; i < count && goes_on; ++i) {
    budget_.poll({{}, ++tries_});
    frame[narrowest->slot] = values.low + static_cast<Number>(first + i < count ? first + i : first + i - count);
    goes_on = solve(stages, frame, found);
  }
  frame[narrowest->slot] = unset;
  return goes_on;
}

}  // namespace microtome::cspoz
