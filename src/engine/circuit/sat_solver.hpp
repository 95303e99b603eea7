#pragma once

#include <cstdint>
#include <initializer_list>
#include <memory>
#include <span>
#include <unordered_map>

#include "support/budget.hpp"

namespace microtome::engine {

/// A variable's number, or minus that for its negation.
using Literal = int;

/// An incremental SAT solver (CaDiCaL) that obeys a budget.
class SatSolver {
 public:
  static constexpr Literal truth = 1;

  explicit SatSolver(const Budget& budget);
  SatSolver(const SatSolver&) = delete;
  SatSolver& operator=(const SatSolver&) = delete;
  ~SatSolver();

  Literal variable() { return ++variables_; }
  /// A literal for the conjunction. Constants are folded and equal gates are shared.
  Literal both(Literal left, Literal right);
  Literal either(Literal left, Literal right) { return -both(-left, -right); }
  void add(std::span<const Literal> clause);
  void add(std::initializer_list<Literal> clause) { add(std::span(clause)); }
  /// A clause that holds for the next call of solve alone.
  void add_once(std::span<const Literal> clause);
  /// Makes the solver try this literal before its negation.
  void prefer(Literal literal);

  /// Whether the clauses and `assumptions` can all be true. Throws when the budget is spent.
  bool solve(std::span<const Literal> assumptions = {});
  bool solve(std::initializer_list<Literal> assumptions) { return solve(std::span(assumptions)); }
  /// As solve, but gives up after about `effort` more work.
  std::optional<bool> solve_within(std::span<const Literal> assumptions, std::uint64_t effort);
  /// The work done so far. Unlike time it is the same on every run; a unit is some tens of nanoseconds.
  std::uint64_t work() const;
  /// After a yes, and before the next clause or gate: the literal's value. A variable in no clause is false.
  bool value(Literal literal) const;
  /// After a no, and before the next clause or gate: whether the refutation used this assumption.
  bool needed(Literal assumption) const;

 private:
  struct Backend;
  std::unique_ptr<Backend> backend_;
  Literal variables_ = truth;
  std::unordered_map<std::uint64_t, Literal> gates_;
};

}  // namespace microtome::engine
