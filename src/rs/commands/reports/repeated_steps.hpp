#pragma once

#include <deque>
#include <span>
#include <string>

#include "output/terminal.hpp"
#include "rs/model/reaction.hpp"

namespace microtome::rs {

/// Folds the steps of an account that repeat earlier ones, singly or as a cycle, into one line.
class RepeatedSteps {
 public:
  explicit RepeatedSteps(Terminal& out) : out_(out) {}

  /// Whether the step is folded; if not, the caller shows it. Steps come in order, rising or falling,
  /// and equal steps have equal signatures.
  bool folds(Step step, std::string signature);
  /// Writes the line for the steps folded so far.
  void flush();

 private:
  Terminal& out_;
  /// The latest first.
  std::deque<std::pair<Step, std::string>> recent_;
  /// 0 while nothing is folded.
  std::size_t period_ = 0;
  Step first_ = 0;
  Step last_ = 0;
  Step original_ = 0;
};

/// Appends the bytes of plain values to a signature.
template <class Range>
void sign(std::string& signature, const Range& values) {
  const auto bytes = std::as_bytes(std::span(values));
  signature += std::to_string(bytes.size()) + ':';
  for (const std::byte byte : bytes) signature += static_cast<char>(byte);
}

}  // namespace microtome::rs
