#pragma once

#include <cstdint>
#include <vector>

#include "support/range.hpp"

namespace microtome {

/// Wilson's score interval for a probability, which stays sound at 0 and at all of `attempts`.
Range confidence_interval(std::uint64_t successes, std::uint64_t attempts, double confidence);

/// The fewest runs with which a flawless record shows that the probability is at least `probability`.
double runs_to_show(double probability, double confidence);

/// `points` evenly spaced times from 0 to `end`; a single point is `end`.
std::vector<double> even_times(double end, std::size_t points);

/// The standard error of a count of successes. It is not zero when all attempts agree.
double count_error(std::uint64_t successes, std::uint64_t attempts);

}  // namespace microtome
