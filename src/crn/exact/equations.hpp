// The linear equations of a chain. Only equations.cpp speaks to Eigen, which is slow to compile.
#pragma once

#include <memory>

#include "crn/exact/chain.hpp"

namespace microtome::crn {

/// For a set of states that every run leaves in the end, with P the chances of the edges within it: (I - P) x = b,
/// or its transpose. Vectors have an entry for each state of the set.
class Equations {
 public:
  enum class Form : std::uint8_t {
    /// x is what a run from each state gathers until it leaves, if it gets b at each visit.
    Gains,
    /// x is how often each state is visited, if b is where runs start.
    Visits,
  };

  /// `states` is in rising order. The budget must outlive this.
  Equations(const Chain& chain, std::span<const std::uint32_t> states, Form form, const Budget& budget);
  Equations(const Equations&) = delete;
  Equations& operator=(const Equations&) = delete;
  ~Equations();

  struct Solution {
    std::vector<double> values;
    /// A bound on each equation's residual, rounding included. Every error bound comes from the residuals, so
    /// none rests on the solver's own claim to have converged.
    std::vector<double> misses;
  };
  Solution solve(const std::vector<double>& right_side) const;

 private:
  struct Solver;
  std::unique_ptr<Solver> solver_;
};

}  // namespace microtome::crn
