#include "boolean/commands/reports/levels.hpp"

#include "rs/commands/reports/changes.hpp"
#include "rs/model/names.hpp"
#include "support/statistics.hpp"
#include "support/text.hpp"

namespace microtome::boolean {
namespace {

constexpr double confidence = 0.95;

}  // namespace

std::string level_text(int level) {
  return level == Readout::changing ? "*" : std::to_string(level);
}

std::string condition_text(const rs::Model& model, const Condition& condition, bool has_mutants) {
  std::vector<std::string> parts;
  if (!condition.name.empty()) parts.push_back(condition.name);
  if (!condition.changes.empty() && (condition.name.empty() || has_mutants))
    parts.push_back(rs::changes_text(model, condition.changes));
  if (condition.name.empty() && !condition.inputs.empty()) {
    std::vector<Node> on;
    for (const Fact fact : condition.inputs) {
      if (fact.on) on.push_back(fact.node);
    }
    parts.push_back(on.empty() ? (model.set_inputs.empty() ? "no input on" : "no other input on")
                               : join(levels_text(model, on), " + "));
  }
  return parts.empty() ? "no change" : join(parts, "; ");
}

std::string case_text(const rs::Model& model, const Case& row) {
  if (!row.condition.name.empty()) return row.condition.name;
  const std::string text = condition_text(model, row.condition);
  if (row.context_text.empty()) return text;
  const bool says_nothing = row.condition.inputs.empty() && row.condition.changes.empty();
  return abbreviate(row.context_text) + (says_nothing ? "" : "; " + text);
}

std::string steps_text(const Case& row) {
  return row.steps ? "at " + rs::step_range(row.steps->first, row.steps->second) : "in the long run";
}

std::string possible_levels_text(std::span<const int> levels) {
  return join(texts_of(levels, level_text), " or ");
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

void write_level(JsonWriter& json, int level) {
  if (level == Readout::changing) {
    json.value("*");
  } else {
    json.value(level);
  }
}

void write_levels(JsonWriter& json, std::span<const Readout> readouts, std::span<const int> levels) {
  json.key("values").object([&] {
    for (std::size_t i = 0; i < readouts.size(); ++i) write_level(json.key(readouts[i].name), levels[i]);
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
