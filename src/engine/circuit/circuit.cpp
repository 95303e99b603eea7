#include "engine/circuit/circuit.hpp"

#include "support/error.hpp"
#include "support/sorted.hpp"

namespace microtome::engine {

Signal Circuit::input() {
  nodes_.push_back({.kind = Kind::Input, .index = static_cast<std::uint32_t>(inputs_.size())});
  return inputs_.emplace_back(Signal::of(static_cast<NodeId>(size() - 1)));
}

Signal Circuit::latch(Start start) {
  const Signal value = Signal::of(static_cast<NodeId>(size()));
  nodes_.push_back({.kind = Kind::Latch, .index = static_cast<std::uint32_t>(latches_.size())});
  latches_.push_back({value, value, start});
  return value;
}

/// The rules of Brummayer and Biere (2006) that look one gate deep and never add one.
std::optional<Signal> Circuit::absorbed(Signal gate, Signal other) {
  const Node node = nodes_[gate.node()];
  if (node.kind != Kind::And) return std::nullopt;
  if (other == !node.left || other == !node.right) return gate.is_negated() ? other : low;
  if (other != node.left && other != node.right) return std::nullopt;
  return gate.is_negated() ? both(other, other == node.left ? !node.right : !node.left) : gate;
}

Signal Circuit::both(Signal left, Signal right) {
  if (right < left) std::swap(left, right);
  if (left == low || left == !right) return low;
  if (left == high || left == right) return right;
  if (const auto simpler = absorbed(right, left)) return *simpler;
  const auto [entry, is_new] =
      gates_.try_emplace(std::uint64_t{left.code} << 32 | right.code, Signal::of(static_cast<NodeId>(size())));
  if (is_new) nodes_.push_back({.kind = Kind::And, .left = left, .right = right});
  return entry->second;
}

Signal Circuit::choose(Signal condition, Signal then, Signal otherwise) {
  if (then == otherwise) return then;
  const Signal taken = both(condition, then);
  return either(taken, both(!condition, otherwise));
}

Signal Circuit::all(std::vector<Signal> signals) {
  sort_unique(signals);
  // A balanced tree keeps the circuit shallow.
  while (signals.size() > 1) {
    for (std::size_t i = 0; i < signals.size(); i += 2) {
      signals[i / 2] = i + 1 < signals.size() ? both(signals[i], signals[i + 1]) : signals[i];
    }
    signals.resize((signals.size() + 1) / 2);
  }
  return signals.empty() ? high : signals[0];
}

Signal Circuit::any(std::vector<Signal> signals) {
  for (Signal& signal : signals) signal = !signal;
  return !all(std::move(signals));
}

std::vector<bool> Circuit::cone(std::vector<Signal> roots, bool through_latches) const {
  std::vector<bool> inside(size());
  while (!roots.empty()) {
    const NodeId id = roots.back().node();
    roots.pop_back();
    if (inside[id]) continue;
    inside[id] = true;
    const Node& node = nodes_[id];
    if (node.kind == Kind::And) roots.insert(roots.end(), {node.left, node.right});
    if (node.kind == Kind::Latch && through_latches) roots.push_back(latches_[node.index].next);
  }
  return inside;
}

Signal signal_of(Circuit& circuit, const logic::Formula& assertion,
                 const std::function<Signal(logic::AtomId)>& atom_signal) {
  std::vector<Signal> parts;
  parts.reserve(assertion.operands.size());
  for (const logic::Formula& operand : assertion.operands)
    parts.push_back(signal_of(circuit, operand, atom_signal));
  switch (assertion.op) {
    case logic::Op::True: return high;
    case logic::Op::False: return low;
    case logic::Op::Atom: return atom_signal(assertion.atom);
    case logic::Op::Not: return !parts[0];
    case logic::Op::And: return circuit.all(std::move(parts));
    case logic::Op::Or: return circuit.any(std::move(parts));
    case logic::Op::Implies: return circuit.either(!parts[0], parts[1]);
    default: throw InternalError("only an assertion has gates");
  }
}

StepValues::StepValues(const Circuit& circuit, const Bits& state, const Bits& inputs)
    : circuit_(&circuit), values_(circuit.size()) {
  for (NodeId id = 1; id < circuit.size(); ++id) {
    const Circuit::Node& node = circuit[id];
    const bool value = node.kind == Circuit::Kind::And     ? (*this)[node.left] && (*this)[node.right]
                       : node.kind == Circuit::Kind::Latch ? state[node.index]
                                                           : inputs[node.index];
    values_[id] = value ? 1 : 0;
  }
}

Bits StepValues::next_state() const {
  Bits next;
  for (const Circuit::Latch& latch : circuit_->latches()) next.push_back((*this)[latch.next]);
  return next;
}

}  // namespace microtome::engine
