#pragma once

// The two random numbers of a firing. crn/sim/lanes_simd.cpp takes the same steps on vectors, so a run is the same
// to the last bit whichever simulator makes it, on any processor. The C library's logarithm promises neither.

#include <array>
#include <bit>
#include <cstdint>
#include <numbers>

namespace microtome::draws {

inline constexpr auto one_bits = std::bit_cast<std::uint64_t>(1.0);
inline constexpr auto root_half_bits = std::bit_cast<std::uint64_t>(std::numbers::sqrt2 / 2);
inline constexpr std::uint64_t fraction_mask = (std::uint64_t{1} << 52) - 1;
inline constexpr double just_under_one = 1 - 0x1p-53;
/// log m = s (2 + 2/3 z + 2/5 z^2 + ...), with s = (m - 1) / (m + 1) and z = s^2. Highest power first.
inline constexpr std::array<double, 9> log_series{2. / 17, 2. / 15, 2. / 13, 2. / 11, 2. / 9,
                                                  2. / 7,  2. / 5,  2. / 3,  2.};

/// Uniform, and strictly between 0 and 1.
inline double uniform(std::uint64_t bits) {
  return std::bit_cast<double>((bits >> 12) | one_bits) - just_under_one;
}

/// Exponential with mean 1: -log(uniform(bits)), to within about 1e-15 of its value.
inline double exponential(std::uint64_t bits) {
  // Splits the uniform number into 2^k m, with m between 1/sqrt(2) and sqrt(2).
  const std::uint64_t shifted = std::bit_cast<std::uint64_t>(uniform(bits)) + (one_bits - root_half_bits);
  const double minus_k = 1023 - static_cast<double>(shifted >> 52);
  const auto m = std::bit_cast<double>((shifted & fraction_mask) + root_half_bits);
  const double s = (m - 1) / (m + 1);
  const double z = s * s;
  double series = log_series[0];
#pragma GCC unroll 8
  for (std::size_t i = 1; i < log_series.size(); ++i) series = series * z + log_series[i];
  return minus_k * std::numbers::ln2 - s * series;
}

}  // namespace microtome::draws
