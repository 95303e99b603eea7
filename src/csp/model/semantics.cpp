// The rules are those of Roscoe's "Understanding Concurrent Systems", with one departure that changes no failure
// or divergence. There, the environment cannot prevent termination, so a state that offers it among other events
// may refuse those. Here such a state takes an internal step to SKIP instead. A state that can terminate then does
// nothing else, except that a timed one lets time pass, and every other part of the checker can treat termination
// as an event that all components share.

#include "csp/model/semantics.hpp"

#include <algorithm>
#include <ranges>
#include <unordered_set>

#include "csp/model/priority.hpp"
#include "support/deep_stack.hpp"
#include "support/sorted.hpp"

namespace microtome::csp {

Value unwrapped(const Values& values, Value state) {
  while (is_wrapper(values.kind(state))) state = values.parts(state)[0];
  return state;
}

bool is_composition(const Values& values, Value state) {
  return values.kind(unwrapped(values, state)) == Kind::Parallel;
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

/// A mistake counts only once a run has come to it, and that run then shows how.
Value Semantics::unfold(Value later) {
  try {
    return evaluator_.unfold(later, unfolding_);
  } catch (const InputError&) {
    return values_.make(Kind::Broken, {later});
  }
}

/// The step by which an operand that can terminate ends its operator.
Transition Semantics::step_to_end(Value operand) {
  const bool only_ends =
      std::ranges::all_of(transitions(operand), [](const Transition& step) { return step.event == tick; });
  return {tau, only_ends ? skip : operand};
}

std::vector<Transition> Semantics::derive(Value state, Value goal, Targets targets) {
  evaluator_.budget().poll({{}, ++work_});
  if (stack_is_low()) throw LimitReached("a process keeps nesting itself, so its states have no end");
  const ValueSpan parts = values_.parts(state);
  std::vector<Transition> out;
  switch (values_.kind(state)) {
    case Kind::Stop:
    case Kind::Omega: break;
    case Kind::Skip: out.push_back({tick, omega, tick}); break;
    case Kind::Div: out.push_back({tau, state}); break;
    case Kind::Prefix:
      out.push_back({parts[0], targets == Targets::Folded ? parts[1] : unfold(parts[1]), parts[0]});
      break;
    case Kind::InternalChoice:
      for (const Value option : parts) out.push_back({tau, unfold(option)});
      break;
    case Kind::Chaos: out.push_back({tau, stop}); [[fallthrough]];
    case Kind::Run:
      for (const Event event : values_.parts(parts[0])) out.push_back({event, state, event});
      break;
    case Kind::Unexpanded:
      out = derive(evaluator_.expand(state, unfolding_), none,
                   targets == Targets::Unfolded ? targets : Targets::Folded);
      break;
    case Kind::Broken: out = derive(evaluator_.unfold(parts[0], unfolding_)); break;
    case Kind::Delay:
      out.push_back(
          {parts[1],
           parts[2] == 1 ? unfold(parts[0]) : values_.make(Kind::Delay, {parts[0], parts[1], parts[2] - 1}),
           parts[1]});
      break;
    case Kind::Idling:
      out = derive(parts[0], none, targets);
      for (Transition& step : out) {
        if (step.event == tau) step.target = values_.make(Kind::Idling, {step.target, parts[1]});
      }
      for (const Event event : values_.parts(parts[1])) out.push_back({event, state, event});
      break;
    case Kind::Machine:
      for (const auto [event, target] : evaluator_.machine_of(state).moves(parts[1]))
        out.push_back({event, event == tick ? omega : values_.make(Kind::Machine, {parts[0], target}), event});
      break;
    case Kind::Chase:
      out = transitions(settled(parts[0]));
      for (Transition& step : out) {
        const Value target = settled(step.target);
        step.target = target <= divergence ? target : values_.make(Kind::Chase, {target});
      }
      break;
    case Kind::Prioritise: derive_prioritised(state, out); break;
    case Kind::SynchronisingChoice: derive_synchronising_choice(state, out); break;
    case Kind::SynchronisingInterrupt: derive_synchronising_interrupt(state, out); break;
    case Kind::ExternalChoice: derive_choice(state, targets, out); break;
    case Kind::Parallel: derive_parallel(state, goal, out); break;
    case Kind::Hide:
    case Kind::Rename: derive_relabelled(state, goal, out); break;
    default: derive_sequential(state, out);
  }
  if (goal != none) std::erase_if(out, [&](const Transition& step) { return step.target != goal; });
  keeps_written_order_ ? void(std::ranges::stable_sort(out, {}, &Transition::event)) : sort_unique(out);
  return out;
}

void Semantics::derive_choice(Value state, Targets targets, std::vector<Transition>& out) {
  const ValueSpan options = values_.parts(state);
  for (std::size_t i = 0; i < options.size(); ++i) {
    for (Transition step : derive(options[i], none, targets)) {
      if (step.event == tau) {
        std::vector<Value> open(options.begin(), options.end());
        open[i] = step.target;
        step.target = evaluator_.external_choice(open);
      }
      out.push_back(step.event == tick ? step_to_end(options[i]) : step);
    }
  }
}

/// An event of the set needs every option, and leaves the choice open.
void Semantics::derive_synchronising_choice(Value state, std::vector<Transition>& out) {
  const Value events = values_.parts(state)[0];
  const ValueSpan options = values_.parts(state).subspan(1);
  const auto is_shared = [&](Event event) { return event > tick && evaluator_.sets().contains(events, event); };
  for (std::size_t i = 0; i < options.size(); ++i) {
    for (Transition step : transitions(options[i])) {
      if (is_shared(step.event)) continue;
      if (step.event == tau) {
        std::vector<Value> open(options.begin(), options.end());
        open[i] = step.target;
        step.target = evaluator_.synchronising_choice(events, open);
      }
      out.push_back(step.event == tick ? step_to_end(options[i]) : step);
    }
  }
  for (const Transition& first : transitions(options[0])) {
    if (!is_shared(first.event)) continue;
    std::vector<std::vector<Value>> ways{{first.target}};
    for (const Value option : options.subspan(1)) {
      const auto steps = std::ranges::equal_range(transitions(option), first.event, {}, &Transition::event);
      if (steps.empty()) ways.clear();
      for (std::size_t i = 0, known = ways.size(); i < known; ++i) {
        evaluator_.budget().poll({{}, ++work_});
        for (const Transition& other : std::views::drop(steps, 1)) {
          std::vector<Value> branch = ways[i];
          branch.push_back(other.target);
          ways.push_back(std::move(branch));
        }
        ways[i].push_back(steps.front().target);
      }
    }
    for (const std::vector<Value>& way : ways)
      out.push_back({first.event, evaluator_.synchronising_choice(events, way), first.event});
  }
}

/// An event of the set needs both operands, and does not interrupt.
void Semantics::derive_synchronising_interrupt(Value state, std::vector<Transition>& out) {
  const ValueSpan parts = values_.parts(state);
  const auto with = [&](Transition step, Value first, Value second) {
    step.target = values_.make(Kind::SynchronisingInterrupt, {first, second, parts[2]});
    return step;
  };
  const auto is_shared = [&](Event event) { return event > tick && evaluator_.sets().contains(parts[2], event); };
  const std::vector<Transition>& of_second = transitions(parts[1]);
  for (const Transition& step : transitions(parts[0])) {
    if (!is_shared(step.event)) {
      out.push_back(step.event == tick ? step_to_end(parts[0]) : with(step, step.target, parts[1]));
      continue;
    }
    for (const Transition& partner : std::ranges::equal_range(of_second, step.event, {}, &Transition::event))
      out.push_back(with(step, step.target, partner.target));
  }
  for (const Transition& step : of_second) {
    if (is_shared(step.event)) continue;
    out.push_back(step.event == tick  ? step_to_end(parts[1])
                  : step.event == tau ? with(step, parts[0], step.target)
                                      : step);
  }
}

void Semantics::derive_prioritised(Value state, std::vector<Transition>& out) {
  const ValueSpan parts = values_.parts(state);
  const Priority priority(evaluator_, parts[1]);
  const std::vector<Transition>& steps = transitions(parts[0]);
  std::unordered_set<Priority::Rank> possible;
  for (const Transition& step : steps) {
    if (const auto rank = priority.rank_of(step.event)) possible.insert(*rank);
  }
  for (const Transition& step : steps) {
    if (std::ranges::none_of(priority.ranks_above(step.event), [&](auto rank) { return possible.contains(rank); }))
      out.push_back({step.event, evaluator_.prioritise(step.target, parts[1]), step.revealed});
  }
}

/// Takes the first hidden step for as long as there is one. If they go round in a circle, the process diverges.
Value Semantics::settled(Value state) {
  if (!keeps_written_order_) {
    if (!as_written_)
      (as_written_ = std::make_unique<Semantics>(evaluator_, unfolding_))->keeps_written_order_ = true;
    return as_written_->settled(state);
  }
  std::unordered_set<Value> passed;
  while (!settled_.contains(state) && passed.insert(state).second) {
    const std::vector<Transition> steps = derive(state);
    const auto hidden = std::ranges::equal_range(steps, tau, {}, &Transition::event);
    const auto first = std::ranges::min_element(
        hidden, [&](Event one, Event other) { return values_.precedes(one, other); }, &Transition::revealed);
    hidden.empty() ? settled_[state] = state : state = first->target;
  }
  const Value end = settled_.contains(state) ? settled_[state] : divergence;
  for (const Value one : passed) settled_[one] = end;
  return end;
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
      step = kind == Kind::Then ? Transition{tau, unfold(parts[1])} : step_to_end(parts[0]);
    } else if (kind == Kind::Exception && step.event != tau && evaluator_.sets().contains(parts[2], step.event)) {
      step.target = unfold(parts[1]);
    } else if (kind != Kind::Timeout || step.event == tau) {
      step.target = with(0, step.target);
    }
    out.push_back(step);
  }
  if (kind == Kind::Timeout) out.push_back({tau, unfold(parts[1])});
  if (kind != Kind::Interrupt) return;
  for (Transition step : transitions(parts[1])) {
    if (step.event == tau) step.target = with(1, step.target);
    out.push_back(step.event == tick ? step_to_end(parts[1]) : step);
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
