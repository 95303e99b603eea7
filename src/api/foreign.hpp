// Formats that modellers use and Microtome does not read. Each is refused by name, with the way out.
#pragma once

#include "support/sample.hpp"

namespace microtome::api {

/// Throws InputError if the file's extension or its lines show such a format.
void refuse_foreign_text(const Source& source, const Sample& sample);

/// Throws InputError for an XML file whose root element is `root`, which is not SBML's.
[[noreturn]] void refuse_foreign_xml(const Source& source, std::string_view root);

}  // namespace microtome::api
