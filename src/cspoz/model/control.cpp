#include "cspoz/model/control.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "csp/model/semantics.hpp"
#include "engine/explicit/digraph.hpp"
#include "support/sorted.hpp"
#include "support/text.hpp"

namespace microtome::csp::oz {
namespace {

constexpr int deepest_control_state = 200;

template <class Wanted>
engine::Digraph graph_of_edges(const Control& control, Wanted&& wanted) {
  engine::Digraph graph;
  for (const ControlPoint& point : control.points) {
    for (const ControlEdge& edge : point.edges) {
      if (wanted(edge)) graph.targets.push_back(edge.target);
    }
    graph.end_node();
  }
  return graph;
}

class ControlBuilder {
 public:
  ControlBuilder(const ControlSource& source, const Budget& budget)
      : source_(source), evaluator_(source.script, budget), semantics_(evaluator_), values_(evaluator_.values()) {}

  Control build() {
    point_of(evaluator_.process(source_.main));
    std::vector<std::vector<std::vector<Occurrence>>> offers;
    for (PointId point = 0; point < states_.size(); ++point) {
      evaluator_.budget().poll({"control points built", point + 1});
      const Value state = states_[point];
      ControlPoint& built = control_.points.emplace_back(ControlPoint{abbreviate(evaluator_.text(state), 100)});
      offers.emplace_back();
      for (const Transition& step : semantics_.transitions(state)) {
        const bool visible = step.event > tick;
        built.edges.push_back({visible ? values_.parts(step.event)[0] : internal, point_of(step.target)});
        offers.back().push_back(visible ? offering(state, step.event, built.edges.back().channel)
                                        : std::vector<Occurrence>());
        met_.insert(offers.back().back().begin(), offers.back().back().end());
      }
    }
    control_.points.push_back({"DIV"});
    number_occurrences(offers);
    name_points();
    const auto looping =
        control_.on_silent_loops([](const ControlEdge& edge) { return edge.channel == internal; });
    for (PointId point = 0; point < states_.size(); ++point) control_.points[point].diverges = looping[point];
    return std::move(control_);
  }

 private:
  PointId point_of(Value state) {
    const auto [entry, is_new] = points_.emplace(state, static_cast<PointId>(states_.size()));
    if (!is_new) return entry->second;
    if (depth_of(state) > deepest_control_state || states_.size() == source_.most_points) {
      source_.main.place.fail(
          "the CSP part has no end of control points, or more than " + grouped(source_.most_points),
          "a process may not call itself before ';' or inside a parallel operator; count in a state variable");
    }
    states_.push_back(state);
    return entry->second;
  }

  /// The operands of a state that are running.
  ValueSpan running(Value state) const {
    const ValueSpan parts = values_.parts(state);
    switch (values_.kind(state)) {
      case Kind::ExternalChoice:
      case Kind::Interrupt: return parts;
      case Kind::Parallel: return parts.first(2);
      case Kind::Then:
      case Kind::Timeout:
      case Kind::Exception:
      case Kind::Hide:
      case Kind::Rename: return parts.first(1);
      default: return {};
    }
  }

  int depth_of(Value state) {
    if (const auto known = depths_.find(state); known != depths_.end()) return known->second;
    int depth = 0;
    for (const Value operand : running(state)) depth = std::max(depth, depth_of(operand));
    return depths_[state] = depth + 1;
  }

  /// The occurrences by which `state` offers `event`, which the class as a whole performs on `channel`.
  std::vector<Occurrence> offering(Value state, Event event, ChannelId channel) {
    if (std::ranges::count(semantics_.transitions(state), event, &Transition::event) == 0) return {};
    const ValueSpan parts = values_.parts(state);
    const Kind kind = values_.kind(state);
    if (kind == Kind::Prefix) return {{source_.prefixes.at(values_.parts(parts[1])[0]), channel}};
    if (kind == Kind::Run || kind == Kind::Chaos) return {{source_.main_node, channel}};
    std::vector<Occurrence> found;
    if (kind == Kind::Rename) {
      for (const Transition& step : semantics_.transitions(parts[0])) {
        if (std::ranges::count(images(values_, parts[1], step.event), event) == 0) continue;
        std::ranges::copy(offering(parts[0], step.event, channel), std::back_inserter(found));
      }
      return found;
    }
    const ValueSpan operands = running(state);
    for (std::size_t side = 0; side < operands.size(); ++side) {
      const Part part = kind == Kind::Parallel ? part_in(evaluator_, state, side, event) : Part::Alone;
      if (part == Part::Blocked) continue;
      const std::vector<Occurrence> own = offering(operands[side], event, channel);
      for (const Occurrence& one : own) {
        if (part != Part::Shared) break;
        for (const Occurrence& other : found) partners_.emplace(std::min(one, other), std::max(one, other));
      }
      found.insert(found.end(), own.begin(), own.end());
    }
    return found;
  }

  void number_occurrences(const std::vector<std::vector<std::vector<Occurrence>>>& offers) {
    control_.occurrences.assign(met_.begin(), met_.end());
    const auto number = [&](const Occurrence& occurrence) {
      return static_cast<OccurrenceId>(std::ranges::lower_bound(control_.occurrences, occurrence) -
                                       control_.occurrences.begin());
    };
    for (std::size_t point = 0; point < offers.size(); ++point) {
      for (std::size_t edge = 0; edge < offers[point].size(); ++edge) {
        auto& numbers = control_.points[point].edges[edge].occurrences;
        std::ranges::transform(offers[point][edge], std::back_inserter(numbers), number);
        sort_unique(numbers);
      }
    }
    for (const auto& [one, other] : partners_) {
      if (one != other) control_.partners.emplace_back(number(one), number(other));
    }
  }

  void name_points() {
    for (const Expr* call : source_.calls) {
      const auto found = points_.find(evaluator_.process(*call));
      if (found == points_.end()) continue;
      ControlPoint& point = control_.points[found->second];
      if (point.names.empty()) point.text = call->name;
      point.names.push_back(call->name);
    }
  }

  const ControlSource& source_;
  Evaluator evaluator_;
  Semantics semantics_;
  Values& values_;
  Control control_;
  std::vector<Value> states_;
  std::unordered_map<Value, PointId> points_;
  std::unordered_map<Value, int> depths_;
  std::set<Occurrence> met_;
  std::set<std::pair<Occurrence, Occurrence>> partners_;
};

}  // namespace

std::vector<PointId> Control::points_offering(OccurrenceId occurrence) const {
  std::vector<PointId> found;
  const auto offers = [&](const ControlEdge& edge) {
    return std::ranges::count(edge.occurrences, occurrence) > 0;
  };
  for (PointId point = 0; point < points.size(); ++point) {
    if (std::ranges::any_of(points[point].edges, offers)) found.push_back(point);
  }
  return found;
}

std::vector<bool> Control::leading_to(const std::vector<PointId>& goals, const std::vector<bool>& barred) const {
  std::vector<bool> marked(points.size());
  for (const PointId point : goals) marked[point] = true;
  const auto is_open = [&](const ControlEdge& edge) { return edge.channel == internal || !barred[edge.channel]; };
  return engine::reachable_from(engine::reversed(graph_of_edges(*this, is_open)), std::move(marked));
}

std::vector<bool> Control::on_silent_loops(const std::function<bool(const ControlEdge&)>& silent) const {
  const engine::StrongComponents components = engine::strong_components(graph_of_edges(*this, silent));
  std::vector<bool> looping(points.size());
  for (std::size_t point = 0; point < looping.size(); ++point)
    looping[point] = components.cyclic[components.of[point]];
  return looping;
}

Control build_control(const ControlSource& source, const Budget& budget) {
  try {
    return ControlBuilder(source, budget).build();
  } catch (const Fault& fault) {
    source.main.place.fail(fault.what());
  }
}

}  // namespace microtome::csp::oz
