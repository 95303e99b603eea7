#include "rs/check/plain_search.hpp"

#include <map>
#include <set>

#include "logic/monitor.hpp"
#include "rs/model/step_view.hpp"

namespace microtome::testing {
namespace {

using logic::Formula;
using logic::Op;

/// The tableau of Clarke, Grumberg and Hamaguchi: a bit for each temporal part says what holds from the next step
/// on.
struct PromiseTableau {
  std::vector<const Formula*> parts;

  void collect(const Formula& formula) {
    if (formula.op >= Op::Next && formula.op <= Op::Release) parts.push_back(&formula);
    for (const Formula& operand : formula.operands) collect(operand);
  }

  bool value(const Formula& formula, unsigned promises, const std::function<bool(const Formula&)>& atom) const {
    const auto of = [&](const Formula& operand) { return value(operand, promises, atom); };
    const bool later = ((promises >> (std::ranges::find(parts, &formula) - parts.begin())) & 1) != 0;
    switch (formula.op) {
      case Op::Not: return !of(formula.operands[0]);
      case Op::And: return std::ranges::all_of(formula.operands, of);
      case Op::Or: return std::ranges::any_of(formula.operands, of);
      case Op::Implies: return !of(formula.operands[0]) || of(formula.operands[1]);
      case Op::Next: return later;
      case Op::Finally: return of(formula.operands[0]) || later;
      case Op::Globally: return of(formula.operands[0]) && later;
      case Op::Until: return of(formula.operands[1]) || (of(formula.operands[0]) && later);
      case Op::Release: return of(formula.operands[1]) && (of(formula.operands[0]) || later);
      default: return atom(formula);
    }
  }
};

struct MarkedEdge {
  std::size_t source;
  std::size_t target;
  unsigned marks;
};

/// The nodes from which a path can meet each of the first `marks` marks again and again.
std::vector<bool> fair_nodes(std::size_t nodes, const std::vector<MarkedEdge>& edges, std::size_t marks) {
  std::vector<bool> fair(nodes, true);
  for (std::vector<bool> last; last != fair;) {
    last = fair;
    for (std::size_t mark = 0; mark < marks; ++mark) {
      std::vector<bool> leads(nodes);
      for (bool grew = true; std::exchange(grew, false);) {
        for (const auto& [source, target, on] : edges) {
          if (leads[source] || !fair[source] || !fair[target] || (!leads[target] && ((on >> mark) & 1) == 0))
            continue;
          leads[source] = grew = true;
        }
      }
      fair = leads;
    }
  }
  return fair;
}

}  // namespace

PlainSearch::PlainSearch(const rs::Model& model) : model_(model) {
  nodes_.push_back({rs::initial_state(model), rs::start_of(model.contexts, model.contexts.environment)});
  std::map<std::pair<rs::State, rs::ProcessState>, std::size_t> numbers{
      {{nodes_[0].state, nodes_[0].position}, 0}};
  for (std::size_t i = 0; i < nodes_.size(); ++i) {
    const Node here = nodes_[i];
    const auto passes = [&](rs::GuardId id) {
      return rs::holds_in(model, model.contexts.guards[id], here.state.result);
    };
    std::set<std::pair<rs::Pool, std::size_t>> edges;
    for (const rs::Move& move : rs::moves_of(model.contexts, here.position, passes)) {
      const rs::Offer offer = rs::offer_of(model.contexts, move);
      for (std::uint64_t subset = 0; subset < 1U << offer.optional.size(); ++subset) {
        rs::Pool context = rs::empty_pool(model);
        for (const rs::Amount amount : offer.supplied) context.add(amount);
        for_each_bit(std::span(&subset, 1),
                     [&](std::uint32_t bit) { context.add(rs::Amount{offer.optional[bit]}); });
        rs::withhold(model, context);
        const rs::State next = rs::textbook::next_state(model, here.state, context);
        const auto [entry, is_new] = numbers.try_emplace({next, move.next}, nodes_.size());
        if (is_new) nodes_.push_back({next, move.next, here.depth + 1});
        if (edges.emplace(context, entry->second).second) nodes_[i].edges.push_back({context, entry->second});
      }
    }
    if (edges.empty() && model.stays_when_stopped) nodes_[i].edges.push_back({rs::empty_pool(model), i, true});
  }
}

std::size_t PlainSearch::deadlocks() const {
  return std::ranges::count_if(nodes_,
                               [](const Node& node) { return node.edges.empty() || node.edges[0].stutters; });
}

bool PlainSearch::holds_on(std::size_t source, const Edge& edge, const Formula& assertion) const {
  const rs::StepView step(model_, nodes_[source].state.result, edge.context);
  return logic::evaluate(assertion, [&](logic::AtomId id) {
    return (!edge.stutters || model_.atoms[id].reads_state_only()) && step.holds(id);
  });
}

std::optional<std::size_t> PlainSearch::distance_to(const Formula& assertion) const {
  const auto found = std::ranges::find_if(
      nodes_, [&](const Node& node) { return rs::holds_in(model_, assertion, node.state.result); });
  return found == nodes_.end() ? std::nullopt : std::optional(found->depth);
}

std::optional<std::size_t> PlainSearch::first_violation(const Formula& monitored) const {
  const logic::Monitor monitor(monitored);
  if (monitor.start().violated) return 0;
  std::set<std::pair<std::size_t, logic::Monitor::State>> seen{{0, monitor.start().waiting}};
  auto layer = seen;
  for (std::size_t steps = 1; !layer.empty(); ++steps) {
    for (const auto& [node, waiting] : std::exchange(layer, {})) {
      for (const Edge& edge : nodes_[node].edges) {
        if (edge.stutters) continue;
        logic::Monitor::State next = waiting;
        if (!monitor.advance(next, rs::StepView(model_, nodes_[node].state.result, edge.context).valuation())
                 .empty())
          return steps;
        if (seen.emplace(edge.target, next).second) layer.emplace(edge.target, next);
      }
    }
  }
  return std::nullopt;
}

bool PlainSearch::look_alike(std::size_t one, std::size_t other, const std::vector<std::uint32_t>& agents) const {
  const auto agree = [&](rs::EntityId entity) {
    return nodes_[one].state.result.level(entity) == nodes_[other].state.result.level(entity);
  };
  return nodes_[one].position == nodes_[other].position && std::ranges::any_of(agents, [&](std::uint32_t agent) {
           return std::ranges::all_of(model_.agents[agent].sees, agree);
         });
}

std::vector<bool> PlainSearch::quantified(const Formula& formula) const {
  const Formula& path = formula.operands[0];
  const std::vector<bool> left = ctl(path.operands.front());
  const std::vector<bool> right = ctl(path.operands.back());
  const auto next = [&](std::size_t node, const std::vector<bool>& set) {
    const auto decides = [&](const Edge& edge) {
      return (formula.operands.size() == 1 || holds_on(node, edge, formula.operands[1])) &&
             set[edge.target] == (formula.op == Op::Exists);
    };
    return std::ranges::any_of(nodes_[node].edges, decides) == (formula.op == Op::Exists);
  };
  std::vector<bool> set(states(), path.op == Op::Globally || path.op == Op::Release);
  for (std::vector<bool> last; last != set;) {
    last = set;
    for (std::size_t node = 0; node < states(); ++node) {
      if (path.op == Op::Next) set[node] = next(node, right);
      if (path.op == Op::Finally) set[node] = right[node] || next(node, set);
      if (path.op == Op::Globally) set[node] = right[node] && next(node, set);
      if (path.op == Op::Until) set[node] = right[node] || (left[node] && next(node, set));
      if (path.op == Op::Release) set[node] = right[node] && (left[node] || next(node, set));
    }
  }
  return set;
}

std::vector<bool> PlainSearch::ctl(const Formula& formula) const {
  if (formula.op == Op::Exists || formula.op == Op::ForAll) return quantified(formula);
  std::vector<std::vector<bool>> parts;
  parts.reserve(formula.operands.size());
  for (const Formula& operand : formula.operands) parts.push_back(ctl(operand));
  const auto value = [&](std::size_t node, const std::vector<bool>& set) -> bool {
    const auto has = [&](const std::vector<bool>& part) -> bool { return part[node]; };
    switch (formula.op) {
      case Op::Not: return !parts[0][node];
      case Op::And: return std::ranges::all_of(parts, has);
      case Op::Or: return std::ranges::any_of(parts, has);
      case Op::Implies: return !parts[0][node] || parts[1][node];
      case Op::Knows:
      case Op::Common:
        for (std::size_t other = 0; other < states(); ++other) {
          if (!(parts[0][other] && (formula.op == Op::Knows || set[other])) &&
              look_alike(node, other, formula.indices))
            return false;
        }
        return true;
      default: return rs::holds_in(model_, formula, nodes_[node].state.result);
    }
  };
  std::vector<bool> set(states(), true);
  for (std::vector<bool> last; last != set;) {
    last = set;
    for (std::size_t node = 0; node < states(); ++node) set[node] = value(node, set);
  }
  return set;
}

bool PlainSearch::has_fair_run(const Formula& formula) const {
  PromiseTableau tableau;
  tableau.collect(formula);
  const std::size_t parts = tableau.parts.size();
  // A node of the product is a state and what was promised of it. The last node stands before the start.
  const std::size_t start = states() << parts;
  std::vector<MarkedEdge> edges;
  for (std::size_t node = 0; node < states(); ++node) {
    for (const Edge& edge : nodes_[node].edges) {
      std::map<const Formula*, bool> known;
      const std::function atom = [&](const Formula& part) {
        if (!known.contains(&part)) known[&part] = holds_on(node, edge, part);
        return known[&part];
      };
      for (unsigned promises = 0; promises < 1U << parts; ++promises) {
        unsigned kept = 0;
        unsigned marks = 1U << (parts + model_.fairness.size());
        for (std::size_t i = 0; i < parts; ++i) {
          const Formula& part = *tableau.parts[i];
          const bool last = tableau.value(part.operands.back(), promises, atom);
          const bool now = part.op == Op::Next ? last : tableau.value(part, promises, atom);
          kept |= unsigned{now} << i;
          marks |= unsigned{now == last || now == (part.op == Op::Globally || part.op == Op::Release)} << i;
        }
        for (std::size_t i = 0; i < model_.fairness.size(); ++i)
          marks |= unsigned{atom(model_.fairness[i])} << (parts + i);
        edges.push_back({node << parts | kept, edge.target << parts | promises, marks});
        if (node == 0 && tableau.value(formula, promises, atom)) edges.push_back({start, edges.back().target, 0});
      }
    }
  }
  std::ranges::reverse(edges);
  return fair_nodes(start + 1, edges, parts + model_.fairness.size() + 1)[start];
}

bool PlainSearch::holds(const Formula& property) const {
  switch (logic::logic_of(property)) {
    case logic::Logic::Shml: return !first_violation(property);
    case logic::Logic::Ctl: return ctl(property)[0];
    default: return !has_fair_run(logic::negation(property));
  }
}

}  // namespace microtome::testing
