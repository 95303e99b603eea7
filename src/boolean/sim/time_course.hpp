#pragma once

#include <map>

#include "boolean/model/readouts.hpp"
#include "boolean/sim/simulator.hpp"

namespace microtome::boolean {

/// How often each node was on at each time, over many runs.
struct TimeCourse {
  std::vector<double> times;
  /// By time: how many runs lasted that long. Only a reaction system's context can end one early.
  std::vector<std::uint64_t> runs;
  /// By time, and then by node.
  std::vector<std::vector<std::int64_t>> runs_on;
  /// How many runs ended with each combination of levels of the read-outs.
  std::map<std::vector<int>, std::uint64_t> endings;
  std::uint64_t flips = 0;
  /// The runs that came to a fixed point.
  std::uint64_t settled = 0;
  /// The limit that left some runs undone, if one did.
  std::string limit;
};

struct Sampling {
  std::uint64_t runs = 1;
  std::uint64_t seed = 1;
};

/// Under asynchronous update, from a prepared simulator. The times are those of even_times. The result does not
/// depend on the number of threads.
TimeCourse asynchronous_course(const Simulator& simulator, std::vector<double> times,
                               std::span<const Readout> readouts, Sampling sampling, const Budget& budget);

/// Step by step, with the context's choices made at random. Without `starts`, each run starts as the model says.
TimeCourse synchronous_course(const rs::Model& model, const Starts* starts, std::uint64_t steps,
                              std::span<const Readout> readouts, Sampling sampling, const Budget& budget);

}  // namespace microtome::boolean
