#pragma once

#include "output/report.hpp"
#include "rs/explain/watch.hpp"

namespace microtome::rs {

/// Says that nothing violated the monitor, and whether that is proved or only true of the first `bound` steps.
Report unviolated_report(const Watch& watch, const std::string& monitor, Step bound);

}  // namespace microtome::rs
