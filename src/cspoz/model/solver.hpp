#pragma once

#include <functional>

#include "cspoz/model/class.hpp"
#include "support/random.hpp"

namespace microtome::cspoz {

/// A predicate, and the slots that solving it sets.
struct Stage {
  struct Unknown {
    Slot slot = 0;
    Number low = 0;
    Number high = 0;
    std::string name;
  };
  Term predicate;
  std::vector<Unknown> unknowns;
};

Stage::Unknown unknown_in(const Class& spec, const Operation& operation, Slot slot);
Stage stage_of(const Class& spec, const Operation& operation, const Effect& effect);
/// Stages that solve a whole operation, one after the other.
std::vector<Stage> stages_of(const Class& spec, const Operation& operation);

/// Lists the solutions of an operation. Comparisons narrow each unknown to an interval before values are tried, so
/// an assignment costs one try whatever the size of its type.
class Solver {
 public:
  /// Returns false to stop.
  using Found = std::function<bool()>;
  /// How many values are tried for an unknown that nothing bounds.
  static constexpr Number sample_size = 10;

  /// `samples` also cuts bounded intervals down to `sample_size`. With `random`, values come in a random order.
  explicit Solver(const Budget& budget, bool samples = false, Random* random = nullptr)
      : budget_(budget), samples_(samples), random_(random) {}

  /// Calls `found` with each solution in `frame`. Only unset slots are solved for, and they are unset again
  /// afterwards. Returns false if `found` did.
  bool solve(std::span<const Stage> stages, std::vector<Number>& frame, const Found& found);

  /// The unknown whose values were last cut down to a sample. While it is empty, no solution has been missed.
  std::string sampled;

 private:
  const Budget& budget_;
  bool samples_;
  Random* random_;
  std::uint64_t tries_ = 0;
};

}  // namespace microtome::cspoz
