#include "boolean/commands/reports/levels.hpp"

#include "support/statistics.hpp"
#include "support/text.hpp"

namespace microtome::boolean {
namespace {

constexpr double confidence = 0.95;

}  // namespace

std::string level_text(int level) {
  return level == Readout::changing ? "*" : std::to_string(level);
}

std::string phenotype_text(std::span<const Readout> readouts, std::span<const int> levels) {
  std::vector<std::string> parts;
  for (std::size_t i = 0; i < readouts.size(); ++i) {
    if (levels[i] == 0) continue;
    const bool needs_level = readouts[i].nodes.size() > 1 && levels[i] != Readout::changing;
    parts.push_back(readouts[i].name + (needs_level ? "=" : "") +
                    (needs_level || levels[i] == Readout::changing ? level_text(levels[i]) : ""));
  }
  return parts.empty() ? "all off" : join(parts, " + ");
}

void write_levels(JsonWriter& json, std::span<const Readout> readouts, std::span<const int> levels) {
  json.key("values").object([&] {
    for (std::size_t i = 0; i < readouts.size(); ++i) {
      json.key(readouts[i].name);
      if (levels[i] == Readout::changing) {
        json.value("*");
      } else {
        json.value(levels[i]);
      }
    }
  });
}

std::string share_text(std::uint64_t count, std::uint64_t runs) {
  const Range interval = confidence_interval(count, runs, confidence);
  return fmt::format("{:.1f}% ({:.1f} to {:.1f})", 100 * static_cast<double>(count) / static_cast<double>(runs),
                     100 * interval.least, 100 * interval.most);
}

void write_share(JsonWriter& json, std::uint64_t count, std::uint64_t runs) {
  const Range interval = confidence_interval(count, runs, confidence);
  json.key("probability").value(static_cast<double>(count) / static_cast<double>(runs));
  json.key("interval").values(std::array{interval.least, interval.most});
}

}  // namespace microtome::boolean
