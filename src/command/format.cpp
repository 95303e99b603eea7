#include "command/format.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "support/text.hpp"

namespace microtome::command {
namespace {

struct FormatEntry {
  std::string_view name;
  ModelKind kind;
  std::string_view extensions;
};

/// In the order of Format.
constexpr std::array<FormatEntry, 17> format_table{{
    {"rxs", ModelKind::ReactionSystem, ".rxs"},
    {"brsim", ModelKind::ReactionSystem, ".rs .rsy"},
    {"bioresolve", ModelKind::ReactionSystem, ".pl"},
    {"reactics", ModelKind::ReactionSystem, ".drs"},
    {"bnet", ModelKind::ReactionSystem, ".bnet .bn"},
    {"aeon", ModelKind::ReactionSystem, ".aeon"},
    {"booleannet", ModelKind::ReactionSystem, ".booleannet"},
    {"rules", ModelKind::ReactionSystem, ".rules"},
    {"boolsim", ModelKind::ReactionSystem, ""},
    {"cnet", ModelKind::ReactionSystem, ".cnet"},
    {"sbml-qual", ModelKind::ReactionSystem, ".sbml .xml"},
    {"crn", ModelKind::StochasticNetwork, ".crn"},
    {"sbml", ModelKind::StochasticNetwork, ""},
    {"tests", ModelKind::TestSuite, ".tests"},
    {"csp", ModelKind::Csp, ".csp"},
    {"cspoz", ModelKind::CspOz, ".cspoz"},
    {"shard", ModelKind::Shard, ""},
}};

}  // namespace

ModelKind kind_of(Format format) {
  return format_table[static_cast<std::size_t>(format)].kind;
}

std::string_view describe(ModelKind kind) {
  constexpr std::array descriptions{"a reaction system or Boolean network",
                                    "a stochastic network",
                                    "a test suite",
                                    "a CSP script",
                                    "a CSP-OZ class",
                                    "a shard"};
  return descriptions[static_cast<std::size_t>(kind)];
}

std::string_view name_of(Format format) {
  return format_table[static_cast<std::size_t>(format)].name;
}

Format format_named(std::string_view name) {
  const std::string lowered = lower_case(name);
  for (std::size_t i = 0; i < format_table.size(); ++i) {
    if (format_table[i].name == lowered) return static_cast<Format>(i);
  }
  if (lowered == "heresy" || lowered == "rsy") return Format::Brsim;
  if (lowered == "boolnet") return Format::Bnet;
  const auto names = texts_of(format_table, [](const FormatEntry& entry) { return entry.name; });
  throw InputError(fmt::format("unknown format '{}'", name), "the formats are " + prose_list(names));
}

std::vector<Format> formats_of_extension(std::string_view path) {
  const std::string lowered = lower_case(path);
  for (std::size_t i = 0; i < format_table.size(); ++i) {
    const auto is_its_ending = [&](std::string_view extension) { return lowered.ends_with(extension); };
    if (std::ranges::none_of(split_words(format_table[i].extensions), is_its_ending)) continue;
    // People give one extension to the dialects of one notation, and ReactICS uses .rs too.
    switch (const auto format = static_cast<Format>(i)) {
      case Format::Brsim: return {format, Format::Rxs, Format::Reactics};
      case Format::Bnet:
      case Format::BooleanNet: return {format, Format::Bnet, Format::BooleanNet, Format::Rules};
      case Format::Rules: return {format, Format::Bnet, Format::BooleanNet, Format::Rxs, Format::Brsim};
      case Format::Csp: return {format, Format::CspOz};
      default: return {format};
    }
  }
  return {};
}

Format format_of_extension(std::string_view path) {
  if (const std::vector<Format> formats = formats_of_extension(path); !formats.empty()) return formats[0];
  throw InputError(fmt::format("cannot tell which format to write from the name '{}'", path),
                   "end it with .rxs, .rsy, .bnet, .sbml or .pl, or give --to");
}

}  // namespace microtome::command
