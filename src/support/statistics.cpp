#include "support/statistics.hpp"

#include <cmath>
#include <numbers>

namespace microtome {
namespace {

/// The z for which a normal variable lies within z standard deviations with this probability.
double normal_quantile(double confidence) {
  // Newton's method, which converges from 0 because erf is concave.
  double x = 0;
  for (double step = 1; step > 1e-12; x += step) {
    step = (std::erfc(x) - (1 - confidence)) * std::exp(x * x) / (2 * std::numbers::inv_sqrtpi);
  }
  return x * std::numbers::sqrt2;
}

}  // namespace

Range confidence_interval(std::uint64_t successes, std::uint64_t attempts, double confidence) {
  if (attempts == 0) return {0, 1};
  const double z = normal_quantile(confidence);
  const auto n = static_cast<double>(attempts);
  const auto k = static_cast<double>(successes);
  const double centre = (k + z * z / 2) / (n + z * z);
  const double radius = z * std::sqrt(k * (n - k) / n + z * z / 4) / (n + z * z);
  return {successes == 0 ? 0 : centre - radius, successes == attempts ? 1 : centre + radius};
}

double runs_to_show(double probability, double confidence) {
  const double z = normal_quantile(confidence);
  return std::ceil(z * z * probability / (1 - probability));
}

std::vector<double> even_times(double end, std::size_t points) {
  std::vector<double> times(points, end);
  for (std::size_t i = 0; i + 1 < points; ++i) {
    // Multiplying first keeps 3 * 1 / 10 at 0.3, unless the product would overflow.
    const auto steps = static_cast<double>(points - 1);
    times[i] = end < 1e290 ? end * static_cast<double>(i) / steps : end / steps * static_cast<double>(i);
  }
  return times;
}

double count_error(std::uint64_t successes, std::uint64_t attempts) {
  const auto n = static_cast<double>(attempts);
  const double p = (static_cast<double>(successes) + 1) / (n + 2);
  return std::sqrt(n * p * (1 - p));
}

}  // namespace microtome
