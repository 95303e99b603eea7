#include "engine/circuit/unroller.hpp"

namespace microtome::engine {

Literal Unroller::known(Signal signal, std::size_t step) const {
  if (signal.is_constant()) return signal == high ? SatSolver::truth : -SatSolver::truth;
  if (step >= literals_.size() || signal.node() >= literals_[step].size()) return 0;
  const Literal literal = literals_[step][signal.node()];
  return signal.is_negated() ? -literal : literal;
}

void Unroller::bind(Signal signal, std::size_t step, Literal literal) {
  if (step >= literals_.size()) literals_.resize(step + 1);
  if (signal.node() >= literals_[step].size()) literals_[step].resize(circuit_.size());
  literals_[step][signal.node()] = signal.is_negated() ? -literal : literal;
}

Literal Unroller::at(Signal signal, std::size_t step) {
  if (const Literal literal = known(signal, step)) return literal;
  // A cone is as deep as the circuit times the steps, which is too deep for recursion.
  std::vector<std::pair<NodeId, std::size_t>> wanted{{signal.node(), step}};
  const auto need = [&](Signal operand, std::size_t when) {
    const Literal literal = known(operand, when);
    if (literal == 0) wanted.emplace_back(operand.node(), when);
    return literal;
  };
  while (!wanted.empty()) {
    const auto [id, when] = wanted.back();
    const Circuit::Node& node = circuit_[id];
    Literal literal = 0;
    if (node.kind == Circuit::Kind::And) {
      literal = need(node.left, when);
      if (literal != 0 && literal != -SatSolver::truth) {
        const Literal right = need(node.right, when);
        literal = right == 0 ? 0 : solver_.both(literal, right);
      }
    } else if (node.kind == Circuit::Kind::Input) {
      literal = solver_.variable();
    } else if (const Circuit::Latch& latch = circuit_.latches()[node.index]; when > 0) {
      literal = need(latch.next, when - 1);
    } else {
      const bool is_free = from_ == From::AnyState || latch.start == Start::Free;
      literal = is_free ? solver_.variable() : known(Signal::constant(latch.start == Start::High), 0);
    }
    if (literal == 0) continue;
    bind(Signal::of(id), when, literal);
    wanted.pop_back();
  }
  return known(signal, step);
}

Stimulus Unroller::stimulus(std::size_t steps) const {
  const auto value = [&](Signal signal, std::size_t step, bool otherwise) {
    const Literal literal = known(signal, step);
    return literal == 0 ? otherwise : solver_.value(literal);
  };
  Stimulus run;
  for (const Circuit::Latch& latch : circuit_.latches()) {
    run.start.push_back(value(latch.value, 0, latch.start == Start::High));
  }
  run.inputs.resize(steps);
  for (std::size_t step = 0; step < steps; ++step) {
    for (const Signal input : circuit_.inputs()) run.inputs[step].push_back(value(input, step, false));
  }
  return run;
}

}  // namespace microtome::engine
