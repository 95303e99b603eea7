#include "engine/circuit/ic3.hpp"

#include <array>

#include "support/error.hpp"

namespace microtome::engine {
namespace {

/// A counterexample to generalisation (CTG) is a state that keeps a smaller cube from being excluded. It is often
/// unreachable itself, so excluding it first gives stronger clauses. Hassan, Bradley and Somenzi ("Better
/// generalization in IC3", 2013) try that at most three times in a row.
constexpr int most_ctgs = 3;

/// One question to the solver used up the turn. It is asked again in the next, with what the solver has learnt.
struct HardQuestion {};

std::vector<Literal> literals_at(Unroller& unroller, const Cube& cube, std::size_t step, bool negated) {
  std::vector<Literal> literals;
  literals.reserve(cube.size());
  for (const Signal signal : cube) literals.push_back(unroller.at(signal.negated_if(negated), step));
  return literals;
}

Signal next_value(const Circuit& circuit, Signal latch) {
  return circuit.latches()[circuit[latch.node()].index].next.negated_if(latch.is_negated());
}

/// Latch values that, with the same inputs, keep each of `wanted` on.
Cube justification(const Circuit& circuit, const StepValues& values, std::vector<Signal> wanted) {
  std::vector<bool> justified(circuit.size());
  Cube cube;
  const auto is_free = [&](Signal signal) {
    return justified[signal.node()] || circuit[signal.node()].kind == Circuit::Kind::Input;
  };
  while (!wanted.empty()) {
    const Signal signal = Signal::of(wanted.back().node());
    wanted.pop_back();
    if (justified[signal.node()]) continue;
    justified[signal.node()] = true;
    const Circuit::Node& node = circuit[signal.node()];
    if (node.kind == Circuit::Kind::Latch) cube.push_back(signal.negated_if(!values[signal]));
    if (node.kind != Circuit::Kind::And) continue;
    if (values[signal]) {
      wanted.insert(wanted.end(), {node.right, node.left});
    } else {
      wanted.push_back(values[node.left] || (!values[node.right] && is_free(node.right)) ? node.right : node.left);
    }
  }
  std::ranges::sort(cube);
  return cube;
}

}  // namespace

Ic3::Ic3(const Circuit& circuit, Signal target, const Budget& budget)
    : circuit_(circuit), target_(target), budget_(budget), activity_(circuit.size()) {
  frames_.emplace_back(circuit, budget, Unroller::From::Start);
}

std::uint64_t Ic3::work() const {
  std::uint64_t sum = simulated_;
  for (const Frame& frame : frames_) sum += frame.solver.work();
  return sum;
}

bool Ic3::solve(Frame& frame, std::span<const Literal> assumptions) const {
  const std::optional<bool> answer = frame.solver.solve_within(assumptions, effort_per_question_);
  if (!answer) throw HardQuestion();
  return *answer;
}

bool Ic3::meets_start(const Cube& cube) const {
  return std::ranges::none_of(cube, [&](Signal signal) {
    return circuit_.latches()[circuit_[signal.node()].index].start ==
           (signal.is_negated() ? Start::High : Start::Low);
  });
}

/// Widens the state that the frame's solver has just found.
Ic3::Obligation Ic3::predecessor(std::size_t frame, std::vector<Signal> wanted) {
  Stimulus step = frames_[frame].unroller.stimulus(1);
  simulated_ += circuit_.size() / 4;
  return {justification(circuit_, StepValues(circuit_, step.start, step.inputs[0]), std::move(wanted)),
          std::move(step.inputs[0])};
}

/// Whether no state of the frame outside the cube leads into it. `core` gets a part of the cube that is as good.
bool Ic3::is_unreachable_from(std::size_t frame, const Cube& cube, Cube* core) {
  Frame& from = frames_[frame];
  const std::vector<Literal> inside_next = literals_at(from.unroller, cube, 1, false);
  from.solver.add_once(literals_at(from.unroller, cube, 0, true));
  if (solve(from, inside_next)) return false;
  if (core == nullptr) return true;
  Cube needed;
  for (std::size_t i = 0; i < cube.size(); ++i) {
    if (from.solver.needed(inside_next[i])) needed.push_back(cube[i]);
  }
  if (meets_start(needed)) {
    const Signal apart = *std::ranges::find_if(cube, [&](Signal signal) { return !meets_start({signal}); });
    needed.insert(std::ranges::lower_bound(needed, apart), apart);
  }
  *core = std::move(needed);
  return true;
}

/// Looks for a part of the cube, with all of `kept`, that can be excluded from the frame.
bool Ic3::shrinks(std::size_t frame, Cube& cube, const Cube& kept, int depth) {
  for (int ctgs = 0; !meets_start(cube);) {
    if (is_unreachable_from(frame - 1, cube, &cube)) return true;
    if (depth > 0) return false;
    Cube next(cube.size());
    std::ranges::transform(cube, next.begin(), [&](Signal signal) { return next_value(circuit_, signal); });
    const Cube ctg = predecessor(frame - 1, std::move(next)).cube;
    Cube core;
    if (ctgs < most_ctgs && frame > 1 && !meets_start(ctg) && is_unreachable_from(frame - 2, ctg, &core)) {
      ++ctgs;
      learn(frame - 1, std::move(core), depth + 1);
      continue;
    }
    ctgs = 0;
    const auto is_lost = [&](Signal signal) { return !std::ranges::binary_search(ctg, signal); };
    for (const Signal signal : cube) {
      if (is_lost(signal) && std::ranges::count(kept, signal) > 0) return false;
    }
    if (std::erase_if(cube, is_lost) == 0) return false;
  }
  return false;
}

Cube Ic3::generalised(std::size_t frame, Cube cube, int depth) {
  Cube candidates = cube;
  std::ranges::stable_sort(candidates, {}, [&](Signal signal) { return activity_[signal.node()]; });
  Cube kept;
  for (const Signal candidate : candidates) {
    Cube smaller = cube;
    if (std::erase(smaller, candidate) == 0) continue;
    if (shrinks(frame, smaller, kept, depth)) {
      cube = std::move(smaller);
    } else {
      kept.push_back(candidate);
    }
  }
  return cube;
}

void Ic3::learn(std::size_t frame, Cube cube, int depth) {
  cube = generalised(frame, std::move(cube), depth);
  while (frame + 1 < frames_.size() && can_push(frame, cube)) ++frame;
  for (const Signal signal : cube) ++activity_[signal.node()];
  exclude(cube, 1, frame);
}

void Ic3::exclude(const Cube& cube, std::size_t first, std::size_t last) {
  for (std::size_t index = first; index <= last; ++index) {
    Frame& frame = frames_[index];
    std::erase_if(frame.excluded, [&](const Cube& other) { return std::ranges::includes(other, cube); });
    frame.solver.add(literals_at(frame.unroller, cube, 0, true));
  }
  frames_[last].excluded.push_back(cube);
}

/// Obligations never move to a later frame, which is why a run that they lead to is a shortest one.
void Ic3::discharge() {
  const Cube cube = obligations_.back().cube;
  const std::size_t frame = frames_.size() - obligations_.size();
  if (meets_start(cube)) {
    status_ = Status::Reachable;
    for (const Circuit::Latch& latch : circuit_.latches()) {
      run_.start.push_back(latch.start == Start::High || std::ranges::binary_search(cube, latch.value));
    }
    for (std::size_t i = obligations_.size(); i-- > 0;) run_.inputs.push_back(std::move(obligations_[i].inputs));
  } else if (Cube core; is_unreachable_from(frame - 1, cube, &core)) {
    learn(frame, std::move(core), 0);
    obligations_.pop_back();
  } else {
    Cube next(cube.size());
    std::ranges::transform(cube, next.begin(), [&](Signal signal) { return next_value(circuit_, signal); });
    obligations_.push_back(predecessor(frame - 1, std::move(next)));
  }
}

bool Ic3::can_push(std::size_t frame, const Cube& cube) {
  try {
    return is_unreachable_from(frame, cube, nullptr);
  } catch (const HardQuestion&) {
    return false;
  }
}

void Ic3::open_frame() {
  frames_.emplace_back(circuit_, budget_, Unroller::From::AnyState);
  for (std::size_t frame = 1; frame + 1 < frames_.size(); ++frame) {
    for (const Cube& cube : std::exchange(frames_[frame].excluded, {})) {
      if (can_push(frame, cube)) {
        exclude(cube, frame + 1, frame + 1);
      } else {
        frames_[frame].excluded.push_back(cube);
      }
    }
    if (!frames_[frame].excluded.empty()) continue;
    while (++frame < frames_.size()) std::ranges::copy(frames_[frame].excluded, std::back_inserter(invariant_));
    ensure(is_invariant(circuit_, invariant_, target_, budget_), "the invariant of a proof is inductive");
    status_ = Status::Unreachable;
  }
}

Ic3::Status Ic3::advance(std::uint64_t effort, std::size_t most_steps) {
  const std::uint64_t before = work();
  // It grows with the work done, so that every question is answered in the end.
  effort_per_question_ = std::max(effort, before / 2);
  try {
    while (status_ == Status::Open && cleared() < most_steps && work() - before < effort) {
      budget_.check({"steps cleared", cleared()});
      Frame& last = frames_.back();
      if (!obligations_.empty()) {
        discharge();
      } else if (solve(last, std::array{last.unroller.at(target_, 0)})) {
        obligations_.push_back(predecessor(frames_.size() - 1, {target_}));
      } else {
        open_frame();
      }
    }
  } catch (const HardQuestion&) {
    return Status::Open;
  }
  return status_;
}

bool is_invariant(const Circuit& circuit, const std::vector<Cube>& excluded, Signal target, const Budget& budget) {
  SatSolver solver(budget);
  Unroller first(circuit, solver, Unroller::From::Start);
  Unroller any(circuit, solver, Unroller::From::AnyState);
  const auto can_be_in = [&](Unroller& unroller, std::size_t step) {
    return std::ranges::any_of(
        excluded, [&](const Cube& cube) { return solver.solve(literals_at(unroller, cube, step, false)); });
  };
  if (can_be_in(first, 0)) return false;
  for (const Cube& cube : excluded) solver.add(literals_at(any, cube, 0, true));
  return !solver.solve({any.at(target, 0)}) && !can_be_in(any, 1);
}

}  // namespace microtome::engine
