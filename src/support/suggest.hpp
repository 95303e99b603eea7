#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace microtome {

/// How much it takes to mistype one name as the other. A changed, lost or added character costs 4.
int edit_cost(std::string_view a, std::string_view b);

/// Up to three of `names` that `typed` could be a slip for, the likeliest first.
std::vector<std::string> nearest_names(std::string_view typed, std::span<const std::string> names);

/// "did you mean 'a' or 'b'?", or nothing when no name is near.
std::string did_you_mean(std::string_view typed, std::span<const std::string> names);

}  // namespace microtome
