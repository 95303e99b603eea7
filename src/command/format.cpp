#include "command/format.hpp"

#include <fmt/core.h>

#include "support/text.hpp"

namespace microtome::command {

std::string ModelFile::title() const {
  const auto parts =
      texts_of(changes, [](const auto& change) { return change.first + " " + join(change.second); });
  return parts.empty() ? source.name() : fmt::format("{} ({})", source.name(), join(parts, "; "));
}

std::any ModelFile::read_any(std::string_view kind, Warnings& warnings, const Budget& budget) const {
  if (format->kind != kind)
    throw InputError(
        Diagnostic{.message = fmt::format("this is {}, not {}", format->kind, kind), .file = source.name()});
  if (!kept) return format->read(source, warnings, budget);
  warnings.insert(warnings.end(), kept_warnings.begin(), kept_warnings.end());
  return *kept;
}

}  // namespace microtome::command
