// Requirements as a circuit, for BDDs and SAT.
#pragma once

#include "engine/circuit/circuit.hpp"
#include "requirements/model/model.hpp"

namespace microtome::requirements {

/// The circuit has one state before the model's first, whose step picks the initial values. Each variable is a
/// binary number, and every number past its last value stands for that value.
class ModelCircuit {
 public:
  /// The model must outlive it.
  explicit ModelCircuit(const Model& model);

  engine::Circuit circuit;

  engine::Signal signal_of(const logic::Formula& assertion);
  engine::Signal has(VariableId variable, Value value) const { return now_[variable].is[value]; }
  std::vector<engine::Signal> latches() const;
  /// A variable whose past nothing reads has its present value as its past.
  State state_in(const engine::Bits& latches) const;

 private:
  struct Register {
    std::vector<engine::Signal> bits;
    /// By value.
    std::vector<engine::Signal> is;
  };

  Register decoded(std::vector<engine::Signal> bits, std::size_t values);
  std::vector<engine::Signal> encoded(const std::vector<engine::Signal>& is, std::size_t width);
  std::vector<engine::Signal> chosen(engine::Signal condition, std::vector<engine::Signal> then,
                                     const std::vector<engine::Signal>& otherwise);
  void wire(VariableId id, engine::Signal has_started);

  const Model& model_;
  /// These two are by variable.
  std::vector<Register> now_;
  std::vector<Register> past_;
  std::vector<std::optional<engine::Signal>> comparisons_;
};

}  // namespace microtome::requirements
