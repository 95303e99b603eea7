#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace microtome {

/// Up to three of `names` that `typed` could be a slip for, the likeliest first.
std::vector<std::string> nearest_names(std::string_view typed, std::span<const std::string> names);

/// "did you mean 'a' or 'b'?", or nothing when no name is near.
std::string did_you_mean(std::string_view typed, std::span<const std::string> names);

}  // namespace microtome
