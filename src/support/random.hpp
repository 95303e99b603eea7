#pragma once

#include <array>
#include <bit>
#include <cstdint>

namespace microtome {

/// SplitMix64's finaliser (Steele, Lea and Flood), which also serves as a hash of one word.
constexpr std::uint64_t mix_bits(std::uint64_t x) {
  x = (x ^ (x >> 30)) * 0xBF58476D1CE4E5B9;
  x = (x ^ (x >> 27)) * 0x94D049BB133111EB;
  return x ^ (x >> 31);
}

/// The xoshiro256++ generator (Blackman and Vigna). The standard library's distributions differ between
/// vendors, and a seed must give the same run everywhere.
class Random {
 public:
  /// Each `stream` of a seed is independent, so work can be split among threads in any way.
  explicit Random(std::uint64_t seed, std::uint64_t stream = 0) {
    std::uint64_t counter = mix_bits(seed + golden_ratio) ^ mix_bits(~stream);
    for (std::uint64_t& word : state_) word = mix_bits(counter += golden_ratio);
  }

  std::uint64_t bits() {
    const std::uint64_t result = std::rotl(state_[0] + state_[3], 23) + state_[0];
    const std::uint64_t shifted = state_[1] << 17;
    state_[2] ^= state_[0];
    state_[3] ^= state_[1];
    state_[1] ^= state_[2];
    state_[0] ^= state_[3];
    state_[2] ^= shifted;
    state_[3] = std::rotl(state_[3], 45);
    return result;
  }
  /// A number from 0 to `bound` - 1.
  std::uint64_t below(std::uint64_t bound) { return bits() % bound; }
  /// A number in [0, 1).
  double uniform() { return static_cast<double>(bits() >> 11) * 0x1p-53; }
  bool chance(double probability) { return uniform() < probability; }
  const std::array<std::uint64_t, 4>& state() const { return state_; }

 private:
  static constexpr std::uint64_t golden_ratio = 0x9E3779B97F4A7C15;
  std::array<std::uint64_t, 4> state_{};
};

}  // namespace microtome
