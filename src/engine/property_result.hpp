#pragma once

#include <optional>
#include <string>

#include "engine/portfolio.hpp"
#include "logic/verdict.hpp"

namespace microtome::engine {

/// What checking one property came to. Each kind of model adds its own witness.
struct PropertyResult {
  std::string name;
  /// 0 for a property that is not in the model's file.
  std::size_t line = 0;
  Verdict verdict = Verdict::Unknown;
  /// The limit that left the verdict unknown, or that left a known one without its explanation.
  std::string limit;
  /// Nothing if no search was needed, or none finished.
  std::optional<Engine> engine;
  /// How many states the search met, as a decimal number. Empty if they were not counted.
  std::string states;

  struct Quantity {
    double value = 0;
    /// The true value is at most this far from it.
    double error = 0;
  };
  /// The answer to a question that asks for a number. The verdict is then Holds, which only says that it is known.
  std::optional<Quantity> quantity;
};

}  // namespace microtome::engine
