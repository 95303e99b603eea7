#include "command/format.hpp"

#include <fmt/core.h>

namespace microtome::command {

std::any ModelFile::read_any(std::string_view kind, Warnings& warnings, const Budget& budget) const {
  if (format->kind != kind)
    throw InputError(
        Diagnostic{.message = fmt::format("this is {}, not {}", format->kind, kind), .file = source.name()});
  if (!kept.has_value()) return format->read(source, warnings, budget);
  warnings.insert(warnings.end(), kept_warnings.begin(), kept_warnings.end());
  return kept;
}

}  // namespace microtome::command
