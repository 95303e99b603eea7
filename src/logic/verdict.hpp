#pragma once

#include <cstdint>
#include <string_view>

namespace microtome {

/// What is known of a property of any kind of model. Holds and Fails are proved.
enum class Verdict : std::uint8_t { Holds, Fails, Unknown };

inline Verdict verdict_of(bool holds) {
  return holds ? Verdict::Holds : Verdict::Fails;
}

inline Verdict opposite(Verdict verdict) {
  return verdict == Verdict::Unknown ? verdict : verdict_of(verdict == Verdict::Fails);
}

inline std::string_view name_of(Verdict verdict) {
  if (verdict == Verdict::Unknown) return "unknown";
  return verdict == Verdict::Holds ? "holds" : "fails";
}

}  // namespace microtome
