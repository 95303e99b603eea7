// The rules are those of Roscoe's "Understanding Concurrent Systems", with one departure that changes no failure
// or divergence. There, the environment cannot prevent termination, so a state that offers it among other events
// may refuse those. Here such a state takes an internal step to SKIP instead. A state that can terminate then does
// nothing else, and every other part of the checker can treat termination as an event that all components share.

#include "csp/model/semantics.hpp"

#include <algorithm>
#include <ranges>
#include <unordered_set>

#include "support/deep_stack.hpp"
#include "support/sorted.hpp"

namespace microtome::csp {
namespace {

constexpr Transition step_to_skip{tau, skip, tau};

}  // namespace

bool is_composition(const Values& values, Value state) {
  while (values.kind(state) == Kind::Hide || values.kind(state) == Kind::Rename) state = values.parts(state)[0];
  return values.kind(state) == Kind::Parallel;
}

std::vector<Event> images(const Values& values, Value relation, Event event) {
  const ValueSpan flat = values.parts(relation);
  std::size_t pair = 0;
  for (std::size_t end = flat.size() / 2; pair < end;) {
    const std::size_t middle = (pair + end) / 2;
    flat[2 * middle] < event ? pair = middle + 1 : end = middle;
  }
  std::vector<Event> found;
  for (; 2 * pair < flat.size() && flat[2 * pair] == event; ++pair) found.push_back(flat[2 * pair + 1]);
  if (found.empty()) found.push_back(event);
  return found;
}

Part part_in(Evaluator& evaluator, Value parallel, std::size_t side, Event event) {
  if (event == tau) return Part::Alone;
  const ValueSpan parts = evaluator.values().parts(parallel);
  if (event == tick || evaluator.sets().contains(parts[2], event)) return Part::Shared;
  return parts[3 + side] == none || evaluator.sets().contains(parts[3 + side], event) ? Part::Alone
                                                                                      : Part::Blocked;
}

const std::vector<Transition>& Semantics::transitions(Value state, Value goal) {
  const std::uint64_t key = (std::uint64_t{goal} << 32) | state;
  if (const auto known = known_.find(key); known != known_.end()) return known->second;
  std::vector<Transition> derived = derive(state, goal);
  return known_[key] = std::move(derived);
}

std::vector<Transition> Semantics::derive(Value state, Value goal) {
  evaluator_.budget().poll({{}, ++work_});
  if (stack_is_low()) throw LimitReached("a process keeps nesting itself, so its states have no end");
  const ValueSpan parts = values_.parts(state);
  std::vector<Transition> out;
  switch (values_.kind(state)) {
    case Kind::Stop:
    case Kind::Omega: break;
    case Kind::Skip: out.push_back({tick, omega, tick}); break;
    case Kind::Div: out.push_back({tau, state}); break;
    case Kind::Prefix: out.push_back({parts[0], evaluator_.unfold(parts[1]), parts[0]}); break;
    case Kind::InternalChoice:
      for (const Value option : parts) out.push_back({tau, evaluator_.unfold(option)});
      break;
    case Kind::Chaos: out.push_back({tau, stop}); [[fallthrough]];
    case Kind::Run:
      for (const Event event : values_.parts(parts[0])) out.push_back({event, state, event});
      break;
    case Kind::ExternalChoice: derive_choice(state, out); break;
    case Kind::Parallel: derive_parallel(state, goal, out); break;
    case Kind::Hide:
    case Kind::Rename: derive_relabelled(state, goal, out); break;
    default: derive_sequential(state, out);
  }
  if (goal != none) std::erase_if(out, [&](const Transition& step) { return step.target != goal; });
  sort_unique(out);
  return out;
}

void Semantics::derive_choice(Value state, std::vector<Transition>& out) {
  const ValueSpan options = values_.parts(state);
  for (std::size_t i = 0; i < options.size(); ++i) {
    for (Transition step : derive(options[i])) {
      if (step.event == tau) {
        std::vector<Value> open(options.begin(), options.end());
        open[i] = step.target;
        step.target = evaluator_.external_choice(open);
      }
      out.push_back(step.event == tick ? step_to_skip : step);
    }
  }
}

/// Sequence, timeout, interrupt and exception: the first operand runs until something ends its turn.
void Semantics::derive_sequential(Value state, std::vector<Transition>& out) {
  const Kind kind = values_.kind(state);
  const ValueSpan parts = values_.parts(state);
  const auto with = [&](std::size_t operand, Value target) {
    std::vector<Value> changed(parts.begin(), parts.end());
    changed[operand] = target;
    // The same exception twice is that exception once, which keeps a recursion through it finite.
    if (kind == Kind::Exception && values_.kind(target) == kind &&
        std::ranges::equal(values_.parts(target).subspan(1), parts.subspan(1)))
      return target;
    return values_.make(kind, changed);
  };
  for (Transition step : transitions(parts[0])) {
    if (step.event == tick) {
      step = kind == Kind::Then ? Transition{tau, evaluator_.unfold(parts[1])} : step_to_skip;
    } else if (kind == Kind::Exception && step.event != tau && evaluator_.sets().contains(parts[2], step.event)) {
      step.target = evaluator_.unfold(parts[1]);
    } else if (kind != Kind::Timeout || step.event == tau) {
      step.target = with(0, step.target);
    }
    out.push_back(step);
  }
  if (kind == Kind::Timeout) out.push_back({tau, evaluator_.unfold(parts[1])});
  if (kind != Kind::Interrupt) return;
  for (Transition step : transitions(parts[1])) {
    if (step.event == tau) step.target = with(1, step.target);
    out.push_back(step.event == tick ? step_to_skip : step);
  }
}

Value Semantics::goal_of_operand(Value state, Value goal, std::size_t operand) const {
  if (goal == omega) return omega;
  const bool keeps_shape = values_.kind(goal) == values_.kind(state) && is_composition(values_, state);
  return keeps_shape ? values_.parts(goal)[operand] : none;
}

void Semantics::derive_parallel(Value state, Value goal, std::vector<Transition>& out) {
  const ValueSpan parts = values_.parts(state);
  const auto add = [&](Transition step, Value left, Value right) {
    evaluator_.budget().poll({{}, ++work_});
    step.target = evaluator_.parallel(left, right, parts[2], parts[3], parts[4]);
    out.push_back(step);
  };
  const std::vector<Transition>& of_left = transitions(parts[0], goal_of_operand(state, goal, 0));
  const std::vector<Transition>& of_right = transitions(parts[1], goal_of_operand(state, goal, 1));
  for (const Transition& step : of_left) {
    const Part part = part_in(evaluator_, state, 0, step.event);
    if (part == Part::Alone) add(step, step.target, parts[1]);
    if (part != Part::Shared) continue;
    for (const Transition& partner : std::ranges::equal_range(of_right, step.event, {}, &Transition::event)) {
      add(step, step.target, partner.target);
    }
  }
  for (const Transition& step : of_right) {
    if (part_in(evaluator_, state, 1, step.event) == Part::Alone) add(step, parts[0], step.target);
  }
}

void Semantics::derive_relabelled(Value state, Value goal, std::vector<Transition>& out) {
  const ValueSpan parts = values_.parts(state);
  for (const Transition& step : transitions(parts[0], goal_of_operand(state, goal, 0))) {
    if (values_.kind(state) == Kind::Hide) {
      const bool hidden = step.event > tick && evaluator_.sets().contains(parts[1], step.event);
      out.push_back({hidden ? tau : step.event, evaluator_.hide(step.target, parts[1]), step.revealed});
      continue;
    }
    for (const Event image : images(values_, parts[1], step.event)) {
      out.push_back({image, evaluator_.rename(step.target, parts[1]), image == tau ? step.revealed : image});
    }
  }
}

std::vector<Value> Semantics::closure(std::vector<Value> states) {
  sort_unique(states);
  std::unordered_set<Value> seen(states.begin(), states.end());
  for (std::size_t next = 0; next < states.size(); ++next) {
    for (const Transition& step : transitions(states[next])) {
      if (step.event == tau && seen.insert(step.target).second) states.push_back(step.target);
    }
  }
  std::ranges::sort(states);
  return states;
}

std::vector<Value> Semantics::after(const std::vector<Value>& states, Event event) {
  std::vector<Value> targets;
  for (const Value state : states) {
    for (const Transition& step : transitions(state)) {
      if (step.event == event) targets.push_back(step.target);
    }
  }
  return closure(std::move(targets));
}

}  // namespace microtome::csp
