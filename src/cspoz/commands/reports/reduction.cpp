#include "cspoz/commands/reports/reduction.hpp"

#include <algorithm>
#include <array>

#include "cspoz/commands/reports/graphs.hpp"
#include "cspoz/commands/reports/runs.hpp"
#include "support/text.hpp"

namespace microtome::cspoz {
namespace {

using FindingKind = Finding::Kind;

constexpr std::size_t most_printed_invariants = 8;

/// The control points that share an invariant, by the names of those that have one.
std::string places_text(const Control& control, const std::vector<PointId>& points) {
  std::vector<std::string> names;
  for (const PointId point : points) {
    if (!control.points[point].names.empty()) names.push_back(control.points[point].text);
  }
  if (names.empty()) names.push_back(control.points[points[0]].text);
  if (names.size() < points.size()) names.push_back(counted(points.size() - names.size(), "other point"));
  return prose_list(names);
}

/// Invariants at named processes, as in the paper. Where those do not tell the story, the ones between them too.
std::vector<std::string> invariant_lines(const Class& spec, const Finding& finding) {
  std::vector<PointId> points;
  for (PointId point = 0; point < finding.invariants.size(); ++point) {
    if (finding.invariants[point] != truth(true)) points.push_back(point);
  }
  const auto is_unnamed = [&](PointId point) { return spec.control.points[point].names.empty(); };
  const auto is_parallel = [](const Node& node) { return node.kind == Node::Kind::Parallel; };
  if (!std::ranges::all_of(points, is_unnamed) && std::ranges::none_of(spec.nodes, is_parallel)) {
    std::erase_if(points, is_unnamed);
  }
  std::vector<std::string> lines;
  while (!points.empty() && lines.size() < most_printed_invariants) {
    const Term& invariant = finding.invariants[points[0]];
    const auto rest = std::ranges::stable_partition(
        points, [&](PointId point) { return finding.invariants[point] == invariant; });
    lines.push_back(fmt::format("at {}: {}", places_text(spec.control, {points.begin(), rest.begin()}),
                                term_text(spec, invariant)));
    points.erase(points.begin(), rest.begin());
  }
  if (!points.empty())
    lines.push_back(
        fmt::format("and at {}, which " OPTION("json") " lists", counted(points.size(), "more point")));
  return lines;
}

std::string finding_text(const Class& spec, const Finding& finding) {
  switch (finding.kind) {
    case FindingKind::Total: return "never blocks: its precondition is true";
    case FindingKind::NeverBlocks:
      return finding.supplied ? "never blocks, by the invariants given" : "never blocks";
    case FindingKind::Unknown: return "may block: the prover found no answer";
    case FindingKind::NotTried: return "may block: no proof was sought";
    default: break;
  }
  if (!finding.witness) return "can block";
  std::vector<std::string> events = events_of(spec, finding.witness->run);
  const std::size_t length = events.size();
  if (length > 12) {
    events.erase(events.begin() + 5, events.end() - 6);
    events[5] = fmt::format("({} more)", length - 10);
  }
  const Action& refused = finding.witness->refused;
  return fmt::format("blocks{} {}", refused.arguments.empty() ? "" : " as " + action_text(spec, refused),
                     length == 0 ? "at the start" : "after " + join(events));
}

std::string fate_text(const ClassReductionReport& report, ChannelId channel) {
  if (report.slice.kept.needs(channel)) return report.slice.kept.reasons[channel];
  if (!report.slice.removed[channel]) return "it shapes the CSP part, so it stays there without its data";
  if (std::ranges::count(report.spec.control.occurrences, channel, &Occurrence::channel) == 0)
    return "it never happens";
  if (std::ranges::count(report.blocking.may_block[channel], true) > 0)
    return "nothing that is needed can follow it";
  return "it never blocks, and changes nothing that is needed";
}

constexpr const char* variable_fate = "the property does not depend on its value";

void print_class_reduction(Terminal& out, const ClassReductionReport& report) {
  const Class& spec = report.spec;
  std::vector<std::vector<std::string>> rows;
  for (OccurrenceId id = 0; id < spec.control.occurrences.size(); ++id) {
    const Finding& finding = report.blocking.findings[id];
    rows.push_back({occurrence_name(spec, id), finding_text(spec, finding)});
    for (const std::string& line : invariant_lines(spec, finding)) rows.push_back({"", "  " + line});
  }
  out.line("{}", out.paint(Tone::Strong, "Blocking"));
  out.table(rows);
  for (const bool removed : {false, true}) {
    rows.clear();
    for (ChannelId channel = 0; channel < spec.operations.size(); ++channel) {
      if (report.slice.removed[channel] == removed)
        rows.push_back({spec.operations[channel].name, fate_text(report, channel)});
    }
    for (const std::string& name : removed ? removed_variables(spec, report.slice) : std::vector<std::string>())
      rows.push_back({name, variable_fate});
    out.line("{}", out.paint(Tone::Strong, removed ? "Removed" : "Kept"));
    if (rows.empty()) rows.push_back({"nothing"});
    out.table(rows);
  }
  out.line("{}", report.written ? "Wrote " + *report.written + "." : "\n" + std::string(trim(report.slice.text)));
}

void write_finding(JsonWriter& json, const Class& spec, OccurrenceId id, const Finding& finding) {
  constexpr std::array answers{"never", "never", "sometimes", "unknown", "unknown"};
  json.key("name").value(occurrence_name(spec, id));
  json.key("line").value(spec.nodes[spec.control.occurrences[id].node].place.line());
  json.key("blocks").value(answers[static_cast<std::size_t>(finding.kind)]);
  json.key("summary").value(finding_text(spec, finding));
  json.key("supplied").value(finding.supplied);
  json.key("invariants").array([&] {
    for (PointId point = 0; point < finding.invariants.size(); ++point) {
      if (finding.invariants[point] == truth(true)) continue;
      json.object([&] {
        json.key("at").value(spec.control.points[point].text);
        json.key("predicate").value(term_text(spec, finding.invariants[point]));
      });
    }
  });
  if (finding.witness) write_class_run(json, spec, finding.witness->run);
}

void write_class_reduction(JsonWriter& json, const ClassReductionReport& report) {
  const Class& spec = report.spec;
  json.key("removed").object([&] {
    json.key("events").values(removed_events(spec, report.slice));
    json.key("variables").values(removed_variables(spec, report.slice));
  });
  json.key("never_block").values(texts_of(never_blocking(spec, report.blocking), [&](ChannelId channel) {
    return spec.operations[channel].name;
  }));
  json.key("occurrences").array([&] {
    for (OccurrenceId id = 0; id < spec.control.occurrences.size(); ++id)
      json.object([&] { write_finding(json, spec, id, report.blocking.findings[id]); });
  });
  json.key("events").objects(spec.operations, [&](const Operation& operation) {
    const auto channel = static_cast<ChannelId>(&operation - spec.operations.data());
    json.key("name").value(operation.name);
    json.key("kept").value(!report.slice.removed[channel]);
    json.key("reason").value(fate_text(report, channel));
  });
  write_class_graph(json.key("flow_graph"), report.flow_graph);
  write_class_graph(json.key("dependence_graph"), report.dependence_graph);
  json.key("text").value(report.slice.text);
}

}  // namespace

void ClassReductionReport::write_text(Terminal& out) const {
  print_class_reduction(out, *this);
}

void ClassReductionReport::write_json(JsonWriter& json) const {
  write_class_reduction(json, *this);
}

void ClassReductionReport::write_dot(const Destination& to) const {
  write_class_dot(to, drawn == ClassGraphKind::Flow ? flow_graph : dependence_graph);
}

}  // namespace microtome::cspoz
