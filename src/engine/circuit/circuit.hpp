#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <unordered_map>
#include <utility>
#include <vector>

#include "logic/formula.hpp"

namespace microtome::engine {

using NodeId = std::uint32_t;

/// A node of a circuit, or its negation.
struct Signal {
  std::uint32_t code = 0;

  static constexpr Signal of(NodeId node) { return {node << 1}; }
  static constexpr Signal constant(bool value) { return {value ? 1U : 0U}; }
  constexpr NodeId node() const { return code >> 1; }
  constexpr bool is_negated() const { return (code & 1) != 0; }
  constexpr bool is_constant() const { return node() == 0; }
  constexpr Signal operator!() const { return {code ^ 1}; }
  constexpr Signal negated_if(bool condition) const { return condition ? !*this : *this; }
  auto operator<=>(const Signal&) const = default;
};

inline constexpr Signal low = Signal::constant(false);
inline constexpr Signal high = Signal::constant(true);

/// The value of a latch in the first state.
enum class Start : std::uint8_t { Low, High, Free };

/// A sequential and-inverter graph: latches hold the state, inputs are free at every step, and equal gates are
/// shared. Node 0 is false, and a gate comes after both of its operands. Every state has a successor for every
/// input.
class Circuit {
 public:
  enum class Kind : std::uint8_t { False, Input, Latch, And };
  struct Node {
    Kind kind = Kind::False;
    /// The place in inputs() or latches().
    std::uint32_t index = 0;
    Signal left;
    Signal right;
  };
  struct Latch {
    Signal value;
    Signal next;
    Start start = Start::Low;
  };

  std::size_t size() const { return nodes_.size(); }
  const Node& operator[](NodeId id) const { return nodes_[id]; }
  const std::vector<Signal>& inputs() const { return inputs_; }
  const std::vector<Latch>& latches() const { return latches_; }

  Signal input();
  /// It keeps its value until set_next says otherwise.
  Signal latch(Start start = Start::Low);
  void set_next(Signal latch, Signal next) { latches_[nodes_[latch.node()].index].next = next; }
  void set_start(Signal latch, Start start) { latches_[nodes_[latch.node()].index].start = start; }

  Signal both(Signal left, Signal right);
  Signal either(Signal left, Signal right) { return !both(!left, !right); }
  Signal choose(Signal condition, Signal then, Signal otherwise);
  Signal differ(Signal left, Signal right) { return choose(left, !right, right); }
  Signal all(std::vector<Signal> signals);
  Signal any(std::vector<Signal> signals);

  /// Which nodes `roots` depend on: within one step, or also through the latches' next values.
  std::vector<bool> cone(std::vector<Signal> roots, bool through_latches = true) const;

 private:
  std::optional<Signal> absorbed(Signal gate, Signal other);

  std::vector<Node> nodes_{Node{}};
  std::vector<Signal> inputs_;
  std::vector<Latch> latches_;
  std::unordered_map<std::uint64_t, Signal> gates_;
};

/// The gates of an assertion.
Signal signal_of(Circuit& circuit, const logic::Formula& assertion,
                 const std::function<Signal(logic::AtomId)>& atom_signal);

/// A value for each latch, or for each input.
using Bits = std::vector<bool>;

/// The value of every signal on one step, worked out gate by gate.
class StepValues {
 public:
  StepValues(const Circuit& circuit, const Bits& state, const Bits& inputs);

  bool operator[](Signal signal) const { return (values_[signal.node()] != 0) != signal.is_negated(); }
  Bits next_state() const;

 private:
  const Circuit* circuit_;
  std::vector<std::uint8_t> values_;
};

/// A run of a circuit.
struct Stimulus {
  Bits start;
  /// By step.
  std::vector<Bits> inputs;
  /// For a lasso: the step whose state comes again after the last one.
  std::optional<std::size_t> loop_start;
};

}  // namespace microtome::engine
