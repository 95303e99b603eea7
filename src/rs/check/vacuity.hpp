#pragma once

#include "rs/check/checker.hpp"

namespace microtome::rs {

/// A reason to distrust a property that holds.
struct Caveat {
  enum class Kind : std::uint8_t {
    IdleConclusion,   ///< it would hold whatever followed the premise `formula`
    NoFairRun,        ///< no run meets the fairness assumptions
    UnseenLastState,  ///< a run stops in a state where `formula`, which the monitor forbids, holds
    FrozenLastState,  ///< a run stops, and a property of the long run is judged on its last state
    EndingRun,        ///< a run of a ReactICS model ends, and so never has to do what is awaited
  };
  Kind kind;
  logic::Formula formula;
};

/// Vacuity in the sense of Beer, Ben-David, Eisner and Rodeh (2001), tried for the conclusion of each implication
/// and box. It spends little effort, and what it cannot settle with that it leaves out.
std::vector<Caveat> caveats_of(Checker& checker, const logic::Formula& property, const Budget& budget);

}  // namespace microtome::rs
