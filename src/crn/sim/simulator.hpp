#pragma once

#include <cstdint>
#include <limits>
#include <span>
#include <vector>

#include "crn/sim/kinetics.hpp"
#include "support/budget.hpp"
#include "support/error.hpp"
#include "support/random.hpp"
#include "support/range.hpp"

namespace microtome::crn {

inline constexpr double forever = std::numeric_limits<double>::infinity();
/// How many runs may be under way at once.
inline constexpr std::size_t lane_count = 16;
inline constexpr std::uint64_t default_most_firings = 100'000'000;
inline constexpr std::uint64_t most_runs = 1'000'000'000;

/// A network that fires for ever, or whose propensities outgrow a double.
class Runaway : public LimitReached {
 public:
  using LimitReached::LimitReached;
};

/// Some runs from one state. The path of a run depends on the network, `initial`, `seed`, `stream` and its
/// own number, and on nothing else.
struct Batch {
  State initial;
  /// When to sample, in rising order. The last is the end of the run.
  std::span<const double> times;
  std::uint64_t seed = 1;
  std::uint64_t stream = 0;
  std::uint64_t first_run = 0;
  std::uint64_t runs = 1;
  std::uint64_t most_firings = default_most_firings;
  /// Sums of counts with whole coefficients and no constant, whose changes the observer may ask to hear of.
  std::span<const LinearForm> watched;
  /// Whether to call Observer::fire, which takes the runs one at a time.
  bool reports_firings = false;

  Random random_for(std::uint64_t run) const { return Random(seed, mix_bits(stream) + run); }
};

/// Follows runs as they go. Each run keeps its `lane` from start to its last sample.
class Observer {
 public:
  virtual ~Observer() = default;
  /// `quiet` has a range for each watched sum, to be filled in.
  virtual void start(std::size_t /*lane*/, std::uint64_t /*run*/, State /*state*/, std::span<Range> /*quiet*/) {}
  /// Called after each firing that leaves a watched sum outside its range.
  virtual void change(std::size_t /*lane*/, double /*time*/, State /*state*/, std::span<Range> /*quiet*/) {}
  /// The run is in `state` at the times numbered `first` to `end` - 1. It is `settled` if it will stay there.
  virtual void sample(std::size_t lane, std::size_t first, std::size_t end, State state, bool settled) = 0;
  virtual void fire(std::uint32_t /*reaction*/, double /*time*/) {}
};

/// Gillespie's exact direct method, on one thread. Returns the number of firings.
/// Throws Runaway, or InputError for a law or event that makes a count or a propensity negative.
std::uint64_t simulate(const Kinetics& kinetics, const Batch& batch, Observer& observer, const Budget& budget);

/// The simulators that `simulate` chooses from. All make the same runs, but the first needs
/// Kinetics::suits_lanes, and the second `is_dense`.
std::uint64_t simulate_in_lanes(const Kinetics& kinetics, const Batch& batch, Observer& observer,
                                const Budget& budget);
std::uint64_t simulate_densely(const Kinetics& kinetics, const Batch& batch, Observer& observer,
                               const Budget& budget);
std::uint64_t simulate_one_by_one(const Kinetics& kinetics, const Batch& batch, Observer& observer,
                                  const Budget& budget);

/// Whether the network is very small, and has only products for propensities and no events.
bool is_dense(const Kinetics& kinetics);

// What they share.
double value_of(const LinearForm& sum, State state);
/// Shows the observer a run that stays in `state` until `time`, at the sampling times from `first` on that come
/// before that. Returns the end of those times.
std::size_t sample_until(double time, std::size_t first, const Batch& batch, Observer& observer, std::size_t lane,
                         State state);
[[noreturn]] void refuse_more_firings(const Kinetics& kinetics, const Batch& batch);
[[noreturn]] void refuse_overflow();

}  // namespace microtome::crn
