#include "crn/sim/simulator.hpp"

#include <fmt/core.h>

#include <numeric>

#include "crn/model/net_search.hpp"
#include "support/text.hpp"

namespace microtome::crn {

std::uint64_t simulate(const Kinetics& kinetics, const Batch& batch, Observer& observer, const Budget& budget) {
  // With fewer runs, the idle lanes cost more than the busy ones save.
  constexpr std::uint64_t fewest_lane_runs = 4;
  if (kinetics.suits_lanes && batch.runs >= fewest_lane_runs && !batch.reports_firings)
    return simulate_in_lanes(kinetics, batch, observer, budget);
  return (is_dense(kinetics) ? simulate_densely : simulate_one_by_one)(kinetics, batch, observer, budget);
}

double value_of(const LinearForm& sum, State state) {
  double value = 0;
  for (const auto& [species, coefficient] : sum.coefficients) value += coefficient * state[species];
  return value;
}

std::size_t sample_until(double time, std::size_t first, const Batch& batch, Observer& observer, std::size_t lane,
                         State state) {
  std::size_t end = first;
  while (end < batch.times.size() && batch.times[end] < time) ++end;
  observer.sample(lane, first, end, state, time == forever);
  return end;
}

void refuse_more_firings(const Kinetics& kinetics, const Batch& batch) {
  const double molecules = std::accumulate(batch.initial.begin(), batch.initial.end(), 0.0);
  const bool is_large = molecules >= static_cast<double>(batch.most_firings) || must_run_down(*kinetics.network);
  const std::string cause =
      is_large ? fmt::format("it has too many molecules to follow one by one, {:g} at the start", molecules)
               : "the network may fire for ever";
  throw Runaway(
      fmt::format("a run passed the limit of {} before time {}; {} (" OPTION("max-firings") " raises the limit)",
                  counted(batch.most_firings, "firing"), batch.times.back(), cause));
}

void refuse_overflow() {
  throw Runaway("a propensity passed 1e308, the largest number that can be held");
}

}  // namespace microtome::crn
