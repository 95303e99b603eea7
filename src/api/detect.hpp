#pragma once

#include "command/catalogue.hpp"

namespace microtome::api {

/// The name of a file's format. Throws InputError for text in no format, and names a known format that is not
/// read.
std::string_view detect_format(const Source& source, const command::Catalogue& catalogue);

}  // namespace microtome::api
