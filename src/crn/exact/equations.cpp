#include "crn/exact/equations.hpp"

#include <Eigen/IterativeLinearSolvers>
#include <Eigen/SparseCore>
#include <cfloat>

namespace microtome::crn {

// A full factorisation of a million states takes gigabytes. An incomplete one is exact for a chain without cycles
// and for a single species, and is a good preconditioner for the others.
struct Equations::Solver {
  using Matrix = Eigen::SparseMatrix<double, Eigen::RowMajor>;

  const Budget& budget;
  Matrix matrix;
  Eigen::BiCGSTAB<Matrix, Eigen::IncompleteLUT<double>> method;
};

Equations::Equations(const Chain& chain, std::span<const std::uint32_t> states, Form form, const Budget& budget)
    : solver_(new Solver{budget}) {
  constexpr std::uint64_t bytes_per_state = 700;
  budget.reserve(bytes_per_state * states.size());
  const auto size = static_cast<int>(states.size());
  std::vector<Eigen::Triplet<double>> entries;
  for (int from = 0; from < size; ++from) {
    entries.emplace_back(from, from, 1);
    for (const std::uint64_t edge : chain.graph.edges_of(states[from])) {
      const auto target = std::ranges::lower_bound(states, chain.graph.targets[edge]);
      if (target == states.end() || *target != chain.graph.targets[edge]) continue;
      const auto to = static_cast<int>(target - states.begin());
      entries.emplace_back(form == Form::Gains ? from : to, form == Form::Gains ? to : from, -chain.chances[edge]);
    }
  }
  solver_->matrix.resize(size, size);
  solver_->matrix.setFromTriplets(entries.begin(), entries.end());
  entries = std::vector<Eigen::Triplet<double>>();
  constexpr std::size_t most_factored_closely = 20'000;
  const bool is_small = states.size() <= most_factored_closely;
  solver_->method.preconditioner().setFillfactor(is_small ? 30 : 6);
  solver_->method.preconditioner().setDroptol(is_small ? 1e-12 : 1e-5);
  solver_->method.setTolerance(1e-13);
  solver_->method.setMaxIterations(40);
  budget.check();
  solver_->method.compute(solver_->matrix);
}

Equations::~Equations() = default;

Equations::Solution Equations::solve(const std::vector<double>& right_side) const {
  constexpr int most_rounds = 200;
  constexpr int most_rounds_without_progress = 3;
  const Solver::Matrix& matrix = solver_->matrix;
  const Eigen::Map<const Eigen::VectorXd> wanted(right_side.data(), matrix.rows());
  Eigen::VectorXd guess = Eigen::VectorXd::Zero(matrix.rows());
  Eigen::VectorXd best = guess;
  double least = wanted.lpNorm<1>();
  for (int round = 0, idle = 0; round < most_rounds && idle < most_rounds_without_progress; ++round) {
    solver_->budget.check({"rounds of solving", static_cast<std::uint64_t>(round)});
    guess = solver_->method.solveWithGuess(wanted, guess).eval();
    const double miss = (wanted - matrix * guess).lpNorm<1>();
    idle = miss < 0.9 * least ? 0 : idle + 1;
    if (miss < least) std::tie(best, least) = std::pair(guess, miss);
    // What is left then is of the size of the rounding.
    if (!std::isfinite(miss) || least <= 4 * DBL_EPSILON * best.lpNorm<1>()) break;
  }
  const Eigen::VectorXd rounding = 8 * DBL_EPSILON * (matrix.cwiseAbs() * best.cwiseAbs() + wanted.cwiseAbs());
  const Eigen::VectorXd misses = (wanted - matrix * best).cwiseAbs() + rounding;
  return {{best.begin(), best.end()}, {misses.begin(), misses.end()}};
}

}  // namespace microtome::crn
