#include "engine/circuit/sat_solver.hpp"

#include <cadical.hpp>

#include "support/error.hpp"

namespace microtome::engine {

namespace {

/// Work is counted in place of time, so that the same engine wins on every machine. A call costs a unit for each
/// variable and a fixed overhead, and a conflict about as much as a thousand units.
constexpr std::uint64_t work_per_call = 100;
constexpr std::uint64_t work_per_conflict = 1000;

}  // namespace

struct SatSolver::Backend : CaDiCaL::Terminator, CaDiCaL::Learner {
  explicit Backend(const Budget& budget) : budget(budget) {}
  bool terminate() override { return work > most_work || budget.exhausted(); }
  bool learning(int /*size*/) override {
    work += work_per_conflict;
    return false;
  }
  void learn(int /*literal*/) override {}

  const Budget& budget;
  std::uint64_t work = 0;
  std::uint64_t most_work = UINT64_MAX;
  CaDiCaL::Solver solver;
};

SatSolver::SatSolver(const Budget& budget) : backend_(std::make_unique<Backend>(budget)) {
  backend_->solver.set("quiet", 1);
  // Both cost more than a whole call of the thousands of easy ones that model checking makes.
  backend_->solver.set("profile", 0);
  backend_->solver.set("lucky", 0);
  backend_->solver.set("phase", 0);
  backend_->solver.connect_terminator(backend_.get());
  backend_->solver.connect_learner(backend_.get());
  add({truth});
}

SatSolver::~SatSolver() = default;

Literal SatSolver::both(Literal left, Literal right) {
  if (left == -truth || right == -truth || left == -right) return -truth;
  if (left == truth || left == right) return right;
  if (right == truth) return left;
  if (right < left) std::swap(left, right);
  const std::uint64_t key =
      std::uint64_t{static_cast<std::uint32_t>(left)} << 32 | static_cast<std::uint32_t>(right);
  const auto [entry, is_new] = gates_.try_emplace(key, variables_ + 1);
  if (!is_new) return entry->second;
  const Literal gate = variable();
  backend_->budget.poll({"gates encoded", gates_.size()});
  add({-gate, left});
  add({-gate, right});
  add({gate, -left, -right});
  return gate;
}

void SatSolver::add(std::span<const Literal> clause) {
  for (const Literal literal : clause) backend_->solver.add(literal);
  backend_->solver.add(0);
}

void SatSolver::add_once(std::span<const Literal> clause) {
  for (const Literal literal : clause) backend_->solver.constrain(literal);
  backend_->solver.constrain(0);
}

void SatSolver::prefer(Literal literal) {
  backend_->solver.reserve(std::abs(literal));
  backend_->solver.phase(literal);
}

bool SatSolver::solve(std::span<const Literal> assumptions) {
  return *solve_within(assumptions, UINT64_MAX);
}

std::optional<bool> SatSolver::solve_within(std::span<const Literal> assumptions, std::uint64_t effort) {
  constexpr int satisfiable = 10;
  backend_->budget.check();
  backend_->work += work_per_call + static_cast<std::uint64_t>(variables_);
  backend_->most_work = backend_->work + std::min(effort, UINT64_MAX - backend_->work);
  for (const Literal literal : assumptions) backend_->solver.assume(literal);
  const int answer = backend_->solver.solve();
  if (answer != 0) return answer == satisfiable;
  backend_->budget.check();
  if (backend_->work > backend_->most_work) return std::nullopt;
  throw LimitReached("the SAT solver reached the memory limit");
}

std::uint64_t SatSolver::work() const {
  return backend_->work;
}

bool SatSolver::value(Literal literal) const {
  const int variable = std::abs(literal);
  return (variable <= backend_->solver.vars() && backend_->solver.val(variable) > 0) == (literal > 0);
}

bool SatSolver::needed(Literal assumption) const {
  return backend_->solver.failed(assumption);
}

}  // namespace microtome::engine
