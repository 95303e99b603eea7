#include "engine/rules/functions.hpp"

#include "support/random.hpp"
#include "support/sorted.hpp"

namespace microtome::engine {
namespace {

std::uint64_t pair_of(std::uint32_t first, std::uint32_t second) {
  return std::uint64_t{first} << 32 | second;
}

}  // namespace

std::size_t Functions::slot_of(Variable variable, Function low, Function high) const {
  const std::size_t last = table_.size() - 1;
  std::size_t slot = mix_bits(pair_of(low, high) + mix_bits(variable)) & last;
  for (; table_[slot] != 0; slot = (slot + 1) & last) {
    const Decision& known = decisions_[table_[slot]];
    if (known.variable == variable && known.low == low && known.high == high) break;
  }
  return slot;
}

Function Functions::decide(Variable variable, Function low, Function high) {
  if (low == high) return low;
  const std::size_t slot = slot_of(variable, low, high);
  if (table_[slot] != 0) return table_[slot];
  const auto made = table_[slot] = static_cast<Function>(decisions_.size());
  decisions_.push_back({variable, low, high, mask_of(variable) | decisions_[low].mask | decisions_[high].mask});
  memos_.emplace_back();
  negations_.push_back(0);
  support_places_.push_back(0);
  if (2 * decisions_.size() > table_.size()) {
    table_.assign(4 * table_.size(), 0);
    for (Function id = 2; id < decisions_.size(); ++id)
      table_[slot_of(decisions_[id].variable, decisions_[id].low, decisions_[id].high)] = id;
  }
  return made;
}

Function Functions::negation(Function function) {
  if (is_constant(function) || negations_[function] != 0) return negations_[function];
  const Decision decision = decisions_[function];
  const Function low = negation(decision.low);
  const Function negated = decide(decision.variable, low, negation(decision.high));
  negations_[negated] = function;
  return negations_[function] = negated;
}

Function Functions::both(Function left, Function right, const Budget& budget) {
  if (right < left) std::swap(left, right);
  if (left == 0) return 0;
  if (left == 1 || left == right) return right;
  if (conjunctions_.size() < table_.size()) conjunctions_.assign(table_.size(), {});
  const auto memo = [&]() -> Conjunction& {
    return conjunctions_[mix_bits(pair_of(left, right)) & (conjunctions_.size() - 1)];
  };
  if (memo().left == left && memo().right == right) return memo().result;
  budget.poll({{}, ++folds_});
  const Decision one = decisions_[left];
  const Decision other = decisions_[right];
  const Variable top = std::min(one.variable, other.variable);
  const Function low =
      both(one.variable == top ? one.low : left, other.variable == top ? other.low : right, budget);
  const Function high =
      both(one.variable == top ? one.high : left, other.variable == top ? other.high : right, budget);
  const Function result = decide(top, low, high);
  memo() = {left, right, result};
  return result;
}

Function Functions::either(Function left, Function right, const Budget& budget) {
  const Function not_left = negation(left);
  return negation(both(not_left, negation(right), budget));
}

Function Functions::import(Functions& other, Function function, std::span<const Variable> names) {
  return other.fold(function, 0, 1, [&](Function /*self*/, const Decision& decision, const auto& of) {
    const Function low = of(decision.low);
    return decide(names[decision.variable], low, of(decision.high));
  });
}

Value Functions::value_in(Function function, const Space& space) {
  constexpr std::uint32_t may_be_off = 1;
  constexpr std::uint32_t may_be_on = 2;
  const auto step = [&](Function /*self*/, const Decision& decision, const auto& of) -> std::uint32_t {
    const Value value = space[decision.variable];
    const std::uint32_t first = of(value == Value::On ? decision.high : decision.low);
    return value != Value::Free || first == (may_be_off | may_be_on) ? first : first | of(decision.high);
  };
  const std::uint32_t found = fold(function, may_be_off, may_be_on, step);
  return found == (may_be_off | may_be_on) ? Value::Free : value_of(found == may_be_on);
}

Function Functions::restricted(Function function, const Space& space, std::uint64_t mask) {
  return fold(function, 0, 1, [&](Function self, const Decision& decision, const auto& of) -> Function {
    if ((decision.mask & mask) == 0) return self;
    const Value value = space[decision.variable];
    if (value != Value::Free) return of(value == Value::On ? decision.high : decision.low);
    const Function low = of(decision.low);
    const Function high = of(decision.high);
    return low == decision.low && high == decision.high ? self : decide(decision.variable, low, high);
  });
}

Function Functions::restricted(Function function, Assignment assignment) {
  return fold(function, 0, 1, [&](Function self, const Decision& decision, const auto& of) -> Function {
    if ((decision.mask & mask_of(assignment.node)) == 0) return self;
    if (decision.variable == assignment.node) return assignment.on ? decision.high : decision.low;
    const Function low = of(decision.low);
    return decide(decision.variable, low, of(decision.high));
  });
}

const std::vector<Variable>& Functions::support(Function function) {
  if (!is_constant(function) && support_places_[function] == 0) {
    std::vector<Variable>& variables = supports_.emplace_back();
    fold(function, 0, 0, [&](Function /*self*/, const Decision& decision, const auto& of) -> std::uint32_t {
      variables.push_back(decision.variable);
      return of(decision.low) + of(decision.high);
    });
    sort_unique(variables);
    variables.shrink_to_fit();
    support_places_[function] = static_cast<std::uint32_t>(supports_.size() - 1);
  }
  return supports_[support_places_[function]];
}

bool Functions::exceeds(Function one, Function other, std::unordered_map<std::uint64_t, bool>& known) {
  if (one == 0 || other == 1 || one == other) return false;
  if (one == 1 || other == 0) return true;
  if (const auto entry = known.find(pair_of(one, other)); entry != known.end()) return entry->second;
  const Decision top = decisions_[one];
  const bool found = exceeds(top.low, restricted(other, {top.variable, false}), known) ||
                     exceeds(top.high, restricted(other, {top.variable, true}), known);
  return known[pair_of(one, other)] = found;
}

const std::vector<Sign>& Functions::signs(Function function) {
  const auto [entry, is_new] = signs_.try_emplace(function);
  std::unordered_map<std::uint64_t, bool> known;
  for (const Variable variable : is_new ? support(function) : supports_[0]) {
    const Function without = restricted(function, {variable, false});
    const Function with = restricted(function, {variable, true});
    if (!exceeds(without, with, known)) {
      entry->second.push_back(Sign::Positive);
    } else {
      entry->second.push_back(exceeds(with, without, known) ? Sign::Both : Sign::Negative);
    }
  }
  return entry->second;
}

const std::vector<Assignment>& Functions::implied(Function function, bool value) {
  const auto [entry, is_new] = implied_.try_emplace(pair_of(function, constant(value)));
  for (const Variable variable : is_new ? support(function) : supports_[0]) {
    for (const bool on : {false, true}) {
      if (restricted(function, {variable, on}) == constant(!value)) entry->second.push_back({variable, !on});
    }
  }
  return entry->second;
}

}  // namespace microtome::engine
