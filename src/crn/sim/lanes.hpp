#pragma once

// What lanes.cpp, which starts and ends runs, shares with lanes_simd.cpp, which advances them.

#include <array>
#include <cstdint>
#include <vector>

#include "crn/sim/simulator.hpp"

namespace microtome::crn {

/// One value for each run under way.
template <class Value>
struct alignas(64) PerLane : std::array<Value, lane_count> {};

struct Lanes {
  struct Propensity {
    double constant = 0;
    std::uint32_t factor_count = 0;
  };
  struct Effect {
    std::size_t channel = 0;
    double amount = 0;
  };
  struct Update {
    std::uint32_t row = 0;
    std::uint32_t effect_count = 0;
  };

  // The network. Each propensity takes the next of `factors`, and each update the next of `effects`.
  std::vector<Propensity> propensities;
  std::vector<Factor> factors;
  std::vector<Update> updates;
  std::vector<Effect> effects;

  /// The species, and then the watched sums, which firings update in the same way.
  std::vector<PerLane<double>> rows;
  std::vector<PerLane<double>> least_quiet;
  std::vector<PerLane<double>> most_quiet;
  std::vector<PerLane<double>> cumulative;
  /// By channel: 1 for the firing that has been drawn and not yet applied, and 0 for the others.
  std::vector<PerLane<double>> chosen;
  std::array<PerLane<std::uint64_t>, 4> random{};
  PerLane<double> time{};
  PerLane<double> total{};
  PerLane<double> next_time{};
  PerLane<double> next_sample{};
  /// 1 or 0. An idle lane computes like the others, and is ignored.
  PerLane<double> busy{};
};

/// Applies the drawn firings and draws the next, until `most_steps` are done or some busy lane has a watched
/// sum out of range, a sample before its next firing, or a total that is not finite. Returns the steps done.
std::uint64_t advance_lanes(Lanes& lanes, std::uint64_t most_steps);

}  // namespace microtome::crn
