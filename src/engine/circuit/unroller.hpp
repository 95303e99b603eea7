#pragma once

#include <vector>

#include "engine/circuit/circuit.hpp"
#include "engine/circuit/sat_solver.hpp"

namespace microtome::engine {

/// Copies of a circuit in a solver, one for each step. Only what is asked for is encoded, and constants are
/// folded on the way, so steps that the start decides cost the solver nothing. The circuit may grow meanwhile.
class Unroller {
 public:
  enum class From : std::uint8_t { Start, AnyState };

  Unroller(const Circuit& circuit, SatSolver& solver, From from = From::Start)
      : circuit_(circuit), solver_(solver), from_(from) {}

  /// The literal for a signal at a step. It may add clauses, so ask before solving.
  Literal at(Signal signal, std::size_t step);
  /// Gives an input or latch its value at a step, before anything that reads it is encoded.
  void bind(Signal signal, std::size_t step, Literal literal);
  /// After a yes: the run of `steps` steps that the solver found. What was never encoded is false.
  Stimulus stimulus(std::size_t steps) const;

 private:
  Literal known(Signal signal, std::size_t step) const;

  const Circuit& circuit_;
  SatSolver& solver_;
  From from_;
  /// By step and node; 0 where nothing is encoded.
  std::vector<std::vector<Literal>> literals_;
};

}  // namespace microtome::engine
