#pragma once

#include <string>

namespace microtome {

/// `text` as one word of a shell command.
std::string shell_argument(const std::string& text);

}  // namespace microtome
