#pragma once

#include <functional>
#include <ostream>

namespace microtome {

/// Writes one self-contained page that shows a result. `write_json` puts the result into it.
void write_page(std::ostream& out, const std::function<void()>& write_json);

}  // namespace microtome
