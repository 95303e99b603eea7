#pragma once

#include "cspoz/model/control.hpp"

namespace microtome::cspoz {

/// Whether two CSP parts allow the same events and can stop in the same ways, beside any Object-Z part: stable
/// failures equivalence, with divergence counted as stopping. `channel_in_sliced` gives each channel of `full` its
/// number in `sliced`, or `internal` to hide it. Also false if that would take too long to establish.
bool same_failures(const Control& full, const Control& sliced, const std::vector<ChannelId>& channel_in_sliced,
                   const Budget& budget);

}  // namespace microtome::cspoz
