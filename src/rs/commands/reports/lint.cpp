#include "rs/commands/reports/lint.hpp"

#include <map>

#include "support/csv.hpp"
#include "support/text.hpp"

namespace microtome::rs {
namespace {

/// The entities that the findings are about, the most frequent first.
std::string summary_of(const Model& model, std::span<const Finding> findings) {
  std::map<EntityId, std::size_t> counts;
  for (const Finding& finding : findings) {
    if (finding.entity) ++counts[*finding.entity];
  }
  std::vector<std::pair<EntityId, std::size_t>> ranked(counts.begin(), counts.end());
  std::ranges::stable_sort(ranked, std::greater(), &std::pair<EntityId, std::size_t>::second);
  const auto names = texts_of(ranked, [&](const auto& entry) {
    return model.entities[entry.first] +
           (entry.second > 1 ? Terminal::unbroken(fmt::format(" ({})", grouped(entry.second))) : "");
  });
  constexpr std::size_t most_names = 24;
  return names.empty() ? "" : ", about " + prose_list(names, "and", most_names);
}

void write_group(Terminal& out, const Model& model, std::span<const Finding> group, bool lists_all) {
  constexpr std::size_t most_in_full = 8;
  constexpr std::size_t samples = 2;
  const std::size_t shown = lists_all || group.size() <= most_in_full ? group.size() : samples;
  out.line("{} {}", out.paint(Tone::Strong, group[0].rule->title),
           out.paint(Tone::Faint, fmt::format("[{}]", group[0].rule->name)));
  for (const Finding& finding : group.first(shown)) {
    out.wrapped(finding.line == 0 ? "  " : fmt::format("  line {}: ", finding.line), finding.message);
  }
  if (shown < group.size()) {
    out.wrapped("  ", fmt::format("and {} more{}", grouped(group.size() - shown),
                                  summary_of(model, group.subspan(shown))));
  }
  out.line();
}

}  // namespace

void LintReport::write_text(Terminal& out) const {
  for (std::span<const Finding> rest = findings; !rest.empty();) {
    const auto count = static_cast<std::size_t>(std::ranges::count(rest, rest[0].rule, &Finding::rule));
    write_group(out, model, rest.first(count), lists_all);
    rest = rest.subspan(count);
  }
  constexpr std::size_t few = 8;
  out.line("{}.{}", findings.empty() ? "No findings" : counted(findings.size(), "finding"),
           findings.size() > few && !lists_all ? " " OPTION("all") " lists each one." : "");
}

void LintReport::write_json(JsonWriter& json) const {
  json.key("findings").objects(findings, [&](const Finding& finding) {
    json.key("rule").value(finding.rule->name);
    json.key("line").value(finding.line == 0 ? std::nullopt : std::optional(finding.line));
    json.key("entity").value(finding.entity ? std::optional(model.entities[*finding.entity]) : std::nullopt);
    json.key("message").value(finding.message);
    json.key("suggestions").values(finding.suggestions);
  });
}

void LintReport::write_csv(const Destination& to) const {
  to.stream << "rule,line,entity,message\n";
  for (const Finding& finding : findings) {
    write_csv_row(to.stream, std::array{std::string(finding.rule->name),
                                        finding.line == 0 ? "" : std::to_string(finding.line),
                                        finding.entity ? csv_text(model.entities[*finding.entity]) : "",
                                        csv_text(spelled(finding.message))});
  }
}

}  // namespace microtome::rs
