// No engine is best on every model, and which one is cannot be told beforehand, so `auto` lets them take turns
// with growing effort. It is counted in work and not in time, so the same engine wins on every run and every
// machine.
#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "engine/effort.hpp"
#include "rs/check/answer.hpp"

namespace microtome::engine {

/// The work that an engine may do in one turn. A unit is some ten milliseconds of work.
struct Allowance {
  static constexpr std::uint64_t unlimited = UINT64_MAX;
  std::uint64_t units = unlimited;

  bool is_limited() const { return units != unlimited; }
  std::uint64_t transitions() const { return is_limited() ? units * 2'000 : unlimited; }
  std::uint64_t bdd_nodes() const { return is_limited() ? units * 200'000 : unlimited; }
  std::uint64_t sat_work() const { return is_limited() ? units * 500'000 : unlimited; }
};

/// It returns when it has the answer. It throws OutOfEffort to ask for another turn, and LimitReached to give up.
struct Contestant {
  rs::Engine engine;
  std::function<void(Allowance)> attempt;
};

/// Returns the engine that finished. If `wanted` is not Auto, only that one is tried.
rs::Engine take_turns(std::vector<Contestant> contestants, rs::Engine wanted, Allowance most,
                      const Budget& budget);

}  // namespace microtome::engine
