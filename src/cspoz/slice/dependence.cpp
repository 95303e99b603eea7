#include "cspoz/slice/dependence.hpp"

#include <algorithm>
#include <set>

#include "support/sorted.hpp"

namespace microtome::cspoz {
namespace {

/// The occurrences offered at `points`, or later along edges that `passes`.
template <class Passes>
std::set<OccurrenceId> offered_from(const Control& control, std::vector<PointId> points, Passes&& passes) {
  std::set<OccurrenceId> offered;
  std::vector<bool> met(control.points.size());
  while (!points.empty()) {
    const PointId point = points.back();
    points.pop_back();
    if (met[point]) continue;
    met[point] = true;
    for (const ControlEdge& edge : control.points[point].edges) {
      offered.insert(edge.occurrences.begin(), edge.occurrences.end());
      if (edge.channel == internal || passes(edge)) points.push_back(edge.target);
    }
  }
  return offered;
}

class DependenceFinder {
 public:
  DependenceFinder(const Class& spec, const Blocking& blocking)
      : spec_(spec), blocking_(blocking), control_(spec.control) {}

  DependenceGraph find(const Budget& budget) {
    for (NodeId node = 0; node < spec_.nodes.size(); ++node) {
      if (spec_.nodes[node].kind == Node::Kind::Choice) add_choice(node);
      if (spec_.nodes[node].kind != Node::Kind::Parallel) continue;
      auto& branches = parallels_.emplace_back();
      for (const NodeId branch : branches_of(spec_, node)) branches.push_back(nodes_under(spec_, branch));
      // The one branch of a replicated operator runs beside itself.
      if (branches.size() == 1) branches.push_back(branches[0]);
    }
    for (OccurrenceId source = 0; source < control_.occurrences.size(); ++source) {
      budget.check();
      if (blocking_.findings[source].may_block()) add_control(source);
      for (const VariableId variable : operation_of(source).changes) add_data(source, variable);
    }
    for (const auto& [one, other] : control_.partners)
      graph_.edges.push_back({Dependence::Kind::Synchronisation, one, other});
    sort_unique(graph_.edges);
    return std::move(graph_);
  }

 private:
  const Operation& operation_of(OccurrenceId occurrence) const {
    return spec_.operations[control_.occurrences[occurrence].channel];
  }

  void add_choice(NodeId node) {
    const auto vertex = static_cast<std::uint32_t>(control_.occurrences.size() + graph_.choices.size());
    graph_.choices.push_back(node);
    const std::vector<bool> first = nodes_under(spec_, node, true);
    for (OccurrenceId target = 0; target < control_.occurrences.size(); ++target) {
      if (first[control_.occurrences[target].node])
        graph_.edges.push_back({Dependence::Kind::Control, vertex, target});
    }
  }

  /// An event that may block controls what follows it, up to the next such event. It also controls what is
  /// offered beside it, since it can run in that event's place only while it is enabled.
  void add_control(OccurrenceId source) {
    const auto may_block = [&](OccurrenceId one) { return blocking_.findings[one].may_block(); };
    const auto passes = [&](const ControlEdge& edge) {
      return std::ranges::count(edge.occurrences, source) > 0 || std::ranges::none_of(edge.occurrences, may_block);
    };
    for (const OccurrenceId target : offered_from(control_, control_.points_offering(source), passes)) {
      if (target != source) graph_.edges.push_back({Dependence::Kind::Control, source, target});
    }
  }

  void add_data(OccurrenceId source, VariableId variable) {
    std::vector<PointId> after;
    for (const ControlPoint& point : control_.points) {
      for (const ControlEdge& edge : point.edges) {
        if (std::ranges::count(edge.occurrences, source) > 0) after.push_back(edge.target);
      }
    }
    const auto leaves_it = [&](const ControlEdge& edge) {
      return !std::ranges::binary_search(spec_.operations[edge.channel].changes, variable);
    };
    const auto reads_it = [&](const Effect& effect) { return std::ranges::binary_search(effect.reads, variable); };
    for (const OccurrenceId target : offered_from(control_, after, leaves_it)) {
      if (std::ranges::none_of(operation_of(target).effects, reads_it)) continue;
      const auto kind = are_concurrent(source, target) ? Dependence::Kind::Interference : Dependence::Kind::Data;
      graph_.edges.push_back({kind, source, target, variable});
    }
  }

  bool are_concurrent(OccurrenceId one, OccurrenceId other) const {
    for (const auto& branches : parallels_) {
      for (const auto& left : branches) {
        for (const auto& right : branches) {
          if (&left != &right && left[control_.occurrences[one].node] && right[control_.occurrences[other].node])
            return true;
        }
      }
    }
    return false;
  }

  const Class& spec_;
  const Blocking& blocking_;
  const Control& control_;
  /// For each branch of each parallel operator, the nodes under it.
  std::vector<std::vector<std::vector<bool>>> parallels_;
  DependenceGraph graph_;
};

}  // namespace

DependenceGraph dependence_graph(const Class& spec, const Blocking& blocking, const Budget& budget) {
  return DependenceFinder(spec, blocking).find(budget);
}

}  // namespace microtome::cspoz
