#pragma once

#include "rs/model/moves.hpp"
#include "rs/sim/simulator.hpp"
#include "rs/sim/trace.hpp"

namespace microtome::rs {

/// A run that a person steers, and can take back. The model must outlive it.
class Stepper {
 public:
  explicit Stepper(const Model& model);

  const Trace& trace() const { return trace_; }
  const State& state() const { return history_.back().first; }
  /// What the environment can do now.
  std::vector<Move> moves() const;

  /// Takes a step with this context. The environment waits, unless it is told where it is afterwards.
  void give(std::span<const Amount> supplied, std::optional<ProcessState> position = std::nullopt);
  /// At most as many steps as were taken.
  void back(Step steps);

 private:
  const Model& model_;
  Simulator simulator_;
  Trace trace_;
  std::vector<std::pair<State, ProcessState>> history_;
};

}  // namespace microtome::rs
