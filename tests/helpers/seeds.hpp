// Tests on random models run under the sanitizers too, which make them many times slower.
#pragma once

#include <cstdint>

namespace microtome::testing {

#ifdef MICROTOME_FEWER_SEEDS
inline constexpr std::uint64_t share_of_seeds = 10;
#else
inline constexpr std::uint64_t share_of_seeds = 1;
#endif

/// How many seeds to try, of the number that an ordinary build tries.
constexpr std::uint64_t seeds(std::uint64_t usual) {
  return usual / share_of_seeds;
}

/// A test makes sure that its seeds met some case often enough. Few seeds scatter more, so they get a wider
/// margin.
constexpr std::int64_t often_enough(std::int64_t usual) {
  return share_of_seeds == 1 ? usual : usual / static_cast<std::int64_t>(3 * share_of_seeds);
}

}  // namespace microtome::testing
