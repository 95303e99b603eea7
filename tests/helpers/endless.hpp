// Models on which the work never ends.
#pragma once

#include <fmt/core.h>

#include <string>

namespace microtome::testing {

/// A Boolean network that counts up to 2^bits, and makes `full` at the top.
inline std::string counter_network(int bits) {
  std::string text = "b0, !b0\n";
  std::string carry = "b0";
  for (int i = 1; i < bits; ++i) {
    text += fmt::format("b{0}, b{0} ^ ({1})\n", i, carry);
    carry += fmt::format(" & b{}", i);
  }
  return text + "full, " + carry + "\n";
}

}  // namespace microtome::testing
