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
    lines.push_back(fmt::format("and at {}, which --json lists", counted(points.size(), "more point")));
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

std::string fate_text(const ClassSlicer& slicer, const ClassSlice& slice, ChannelId channel) {
  if (slice.kept.needs(channel)) return slice.kept.reasons[channel];
  if (!slice.removed[channel]) return "it shapes the CSP part, so it stays there without its data";
  if (std::ranges::count(slicer.spec().control.occurrences, channel, &Occurrence::channel) == 0)
    return "it never happens";
  if (std::ranges::count(slicer.blocking().may_block[channel], true) > 0)
    return "nothing that is needed can follow it";
  return "it never blocks, and changes nothing that is needed";
}

constexpr const char* variable_fate = "the property does not depend on its value";

void print_class_reduction(Terminal& out, const ClassSlicer& slicer, const ClassSlice& slice,
                           const std::optional<std::string>& path) {
  const Class& spec = slicer.spec();
  std::vector<std::vector<std::string>> rows;
  for (OccurrenceId id = 0; id < spec.control.occurrences.size(); ++id) {
    const Finding& finding = slicer.blocking().findings[id];
    rows.push_back({occurrence_name(spec, id), finding_text(spec, finding)});
    for (const std::string& line : invariant_lines(spec, finding)) rows.push_back({"", "  " + line});
  }
  out.line("{}", out.paint(Tone::Strong, "Blocking"));
  out.table(rows);
  for (const bool removed : {false, true}) {
    rows.clear();
    for (ChannelId channel = 0; channel < spec.operations.size(); ++channel) {
      if (slice.removed[channel] == removed)
        rows.push_back({spec.operations[channel].name, fate_text(slicer, slice, channel)});
    }
    for (const std::string& name : removed ? removed_variables(spec, slice) : std::vector<std::string>())
      rows.push_back({name, variable_fate});
    out.line("{}", out.paint(Tone::Strong, removed ? "Removed" : "Kept"));
    rows.empty() ? out.line("  nothing") : out.table(rows);
  }
  out.line("{}", path ? "Wrote " + *path + "." : "\n" + std::string(trim(slice.text)));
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

void write_class_reduction(JsonWriter& json, const ClassSlicer& slicer, const ClassSlice& slice) {
  const Class& spec = slicer.spec();
  json.key("removed").object([&] {
    json.key("events").values(removed_events(spec, slice));
    json.key("variables").values(removed_variables(spec, slice));
  });
  json.key("never_block").values(texts_of(never_blocking(spec, slicer.blocking()), [&](ChannelId channel) {
    return spec.operations[channel].name;
  }));
  json.key("occurrences").array([&] {
    for (OccurrenceId id = 0; id < spec.control.occurrences.size(); ++id)
      json.object([&] { write_finding(json, spec, id, slicer.blocking().findings[id]); });
  });
  json.key("events").objects(spec.operations, [&](const Operation& operation) {
    const auto channel = static_cast<ChannelId>(&operation - spec.operations.data());
    json.key("name").value(operation.name);
    json.key("kept").value(!slice.removed[channel]);
    json.key("reason").value(fate_text(slicer, slice, channel));
  });
  write_class_graph(json.key("flow_graph"), flow_picture(spec, slice));
  write_class_graph(json.key("dependence_graph"), dependence_picture(slicer, slice));
  json.key("text").value(slice.text);
}

}  // namespace

Report class_reduction_report(const ClassSlicer& slicer, const ClassSlice& slice,
                              const std::optional<std::string>& path, ClassGraphKind drawn) {
  return {
      .view = "class_slice",
      .text = [&slicer, &slice, path](Terminal& out) { print_class_reduction(out, slicer, slice, path); },
      .json = [&slicer, &slice](JsonWriter& json) { write_class_reduction(json, slicer, slice); },
      .dot =
          [&slicer, &slice, drawn](std::ostream& out) {
            write_class_dot(out, drawn == ClassGraphKind::Flow ? flow_picture(slicer.spec(), slice)
                                                               : dependence_picture(slicer, slice));
          },
  };
}

}  // namespace microtome::cspoz
