// Trap spaces and states of a subnetwork as questions to a SAT solver.
#pragma once

#include "boolean/model/subnetwork.hpp"
#include "engine/circuit/sat_solver.hpp"

namespace microtome::boolean {

/// The models of this solver are the trap spaces. Each node has a variable for "is fixed on" and one for "is fixed
/// off", as in tsconj (Trinh, Benhamou, Pastva and Soliman, 2024). A rule is constant in a space if every path
/// through its diagram that the space allows ends in that constant. No path tests a node twice, so this is exact.
class TrapSpaceSolver : public engine::SatSolver {
 public:
  TrapSpaceSolver(const Functions& functions, const Subnetwork& rules, const Budget& budget);

  /// Says that the space has the fact. It is false for a node that has no rule.
  engine::Literal has(Fact fact) const;
  /// After a yes: the facts of the trap space, and all others.
  std::pair<Facts, Facts> solution() const;
  /// Says that the function has this value in every state of the space.
  engine::Literal is_always(Function function, bool value);

 private:
  const Functions& functions_;
  std::vector<Node> nodes_;
  /// The variables of the facts are numbered in a row from this one on.
  engine::Literal first_;
  std::unordered_map<std::uint64_t, engine::Literal> encoded_;
};

/// The models of this solver are the states in which each node agrees with its rule, or has its retained value.
/// With nothing retained, they are the fixed points.
class StateSolver : public engine::SatSolver {
 public:
  /// `retained` is by node. Every regulator must have a rule.
  StateSolver(const Functions& functions, const Subnetwork& rules, const Space& retained, const Budget& budget);

  /// Another model, with Off for the nodes that have no rule.
  std::optional<Space> next();
  /// Rules out the states that have all of these facts.
  void exclude(std::span<const Fact> facts);

 private:
  engine::Literal literal_of(Function function);

  const Functions& functions_;
  /// By node, or 0.
  std::vector<engine::Literal> variables_;
  std::unordered_map<Function, engine::Literal> encoded_;
};

}  // namespace microtome::boolean
