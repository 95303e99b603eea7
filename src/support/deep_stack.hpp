#pragma once

#include <functional>

namespace microtome {

/// Whether the calling thread's stack is nearly used up. Recursion that the input drives asks before it descends.
bool stack_is_low();

/// Runs `work` on a stack of some hundred megabytes, waits for it, and passes on what it throws. The waiting
/// thread calls `watch` a hundred times a second, and leaves its signals to the work.
void with_deep_stack(const std::function<void()>& work, const std::function<void()>& watch = {});

}  // namespace microtome
