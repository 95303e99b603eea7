#include "rs/model/rule_graph.hpp"

#include <algorithm>
#include <list>
#include <set>
#include <unordered_map>

namespace microtome::rs {
namespace {

using Conjunction = RuleGraph::Term;
using Sum = std::list<Conjunction>;

std::optional<Conjunction> product_of(const Conjunction& left, const Conjunction& right) {
  Conjunction term;
  term.reserve(left.size() + right.size());
  std::ranges::set_union(left, right, std::back_inserter(term));
  const auto clash =
      std::ranges::adjacent_find(term, [](std::uint32_t a, std::uint32_t b) { return (a ^ 1) == b; });
  return clash == term.end() ? std::optional(std::move(term)) : std::nullopt;
}

/// Drops repeated terms and, while that is cheap, those that hold another.
void absorb(Sum& sum) {
  constexpr std::size_t most_compared = 512;
  if (sum.size() > most_compared) {
    std::set<Conjunction> seen;
    sum.remove_if([&](const Conjunction& term) { return !seen.insert(term).second; });
    return;
  }
  for (auto term = sum.begin(); term != sum.end();) {
    const bool is_absorbed = std::ranges::any_of(sum, [&](const Conjunction& other) {
      return &other != &*term && other.size() <= term->size() && std::ranges::includes(*term, other);
    });
    term = is_absorbed ? sum.erase(term) : std::next(term);
  }
}

Sum multiplied(const Sum& left, const Sum& right, const Budget& budget) {
  Sum sum;
  std::uint64_t work = 0;
  for (const Conjunction& one : left) {
    for (const Conjunction& other : right) {
      budget.poll({"terms multiplied", ++work});
      if (auto term = product_of(one, other)) sum.push_back(std::move(*term));
    }
  }
  if (left.size() > 1 && right.size() > 1) absorb(sum);
  return sum;
}

}  // namespace

RuleGraph::Ref RuleGraph::variable(EntityId entity) {
  nodes_.push_back({.entity = entity});
  return {static_cast<std::uint32_t>(2 * (nodes_.size() - 1))};
}

RuleGraph::Ref RuleGraph::all_of(const Conjunction& literals) {
  Ref all = constant(true);
  for (const std::uint32_t code : literals) {
    const Ref present = variable(code / 2);
    all = both(all, code % 2 == 0 ? present : !present);
  }
  return all;
}

RuleGraph::Ref RuleGraph::both(Ref left, Ref right) {
  if (left == constant(false) || right == constant(true)) return left;
  if (right == constant(false) || left == constant(true)) return right;
  nodes_.push_back({left, right});
  return {static_cast<std::uint32_t>(2 * (nodes_.size() - 1))};
}

RuleGraph::Ref RuleGraph::at_least(std::size_t count, std::span<const Ref> operands) {
  if (count > operands.size()) return constant(false);
  // Entry k: at least k of the operands so far hold.
  std::vector<Ref> reached(count + 1, constant(false));
  reached[0] = constant(true);
  for (const Ref operand : operands) {
    for (std::size_t k = count; k > 0; --k) reached[k] = either(reached[k], both(reached[k - 1], operand));
  }
  return reached[count];
}

std::optional<bool> RuleGraph::value_of(
    Ref root, const std::function<std::optional<bool>(EntityId)>& value_of_entity) const {
  std::vector<bool> values{false};
  const auto holds = [&](Ref ref) { return values[ref.code / 2] != (ref.code % 2 == 1); };
  for (const Node& node : std::span(nodes_).subspan(1)) {
    const std::optional<bool> value =
        node.entity ? value_of_entity(*node.entity) : holds(node.left) && holds(node.right);
    if (!value) return std::nullopt;
    values.push_back(*value);
  }
  return holds(root);
}

engine::Function RuleGraph::function_in(engine::Functions& functions, Ref root, const Budget& budget) const {
  // A long sum grows by one term at a time, which is cheap only if each new variable goes on top.
  constexpr std::size_t most_in_written_order = 200;
  std::vector<engine::Variable> order;
  std::unordered_map<EntityId, engine::Variable> places;
  for (const Node& node : std::span(nodes_).subspan(1, root.code / 2)) {
    if (node.entity && places.try_emplace(*node.entity, order.size()).second) order.push_back(*node.entity);
  }
  if (order.size() > most_regulators) throw LimitReached("a rule has more than the limit of 5,000 regulators");
  if (order.size() > most_in_written_order) {
    std::ranges::reverse(order);
    for (auto& entry : places) entry.second = order.size() - 1 - entry.second;
  }
  engine::Functions own;
  const engine::Function function = fold(
      root, engine::Functions::constant(false), [&](EntityId entity) { return own.literal(places[entity]); },
      [&](engine::Function left, engine::Function right) { return own.both(left, right, budget); },
      [&](engine::Function operand) { return own.negation(operand); });
  return functions.import(own, function, order);
}

std::vector<EntityId> RuleGraph::entities() const {
  std::set<EntityId> found;
  for (const Node& node : nodes_) {
    if (node.entity) found.insert(*node.entity);
  }
  return {found.begin(), found.end()};
}

// A threshold such as maj(x1, ..., x60) builds hundreds of sums that stay just below the limit before one passes
// it. An "or" has the terms of both its sides, and an "and" with an entity that is new to it keeps every term.
// That gives a lower bound for each sum at no cost.
bool RuleGraph::is_surely_too_large(std::span<const std::uint32_t> uses) const {
  struct Bound {
    std::size_t terms = 0;
    /// The last node at which one of its entities is first mentioned.
    std::uint32_t newest = 0;
  };
  std::vector<Bound> bounds(uses.size());
  std::unordered_map<EntityId, std::uint32_t> first_mention;
  for (std::uint32_t code = 2; code < uses.size(); ++code) {
    const Node& node = nodes_[code / 2];
    if (node.entity) bounds[code] = {1, first_mention.try_emplace(*node.entity, code / 2).first->second};
    if (node.entity || uses[code] == 0) continue;
    const Bound left = bounds[node.left.code ^ (code & 1)];
    const Bound right = bounds[node.right.code ^ (code & 1)];
    const bool adds_new_entity = nodes_[node.right.code / 2].entity && right.newest > left.newest;
    const std::size_t terms = code % 2 == 1 ? left.terms + right.terms : adds_new_entity ? left.terms : 0;
    if (terms > most_terms) return true;
    bounds[code] = {terms, std::max(left.newest, right.newest)};
  }
  return false;
}

std::optional<std::vector<Conjunction>> RuleGraph::sum_of_products(Ref root, const Budget& budget) const {
  // Only the polarities that the root needs are expanded: the other one is often exponentially larger.
  const auto operand = [](Ref ref, std::uint32_t code) { return ref.code ^ (code & 1); };
  std::vector<std::uint32_t> uses(root.code + 1);
  uses[root.code] = 1;
  for (std::uint32_t code = root.code; code > 1; --code) {
    const Node& node = nodes_[code / 2];
    if (uses[code] == 0 || node.entity) continue;
    ++uses[operand(node.left, code)];
    ++uses[operand(node.right, code)];
  }

  if (is_surely_too_large(uses)) return std::nullopt;

  std::vector<Sum> sums(uses.size());
  const auto take = [&](std::uint32_t code) {
    return --uses[code] == 0 ? std::move(sums[code]) : Sum(sums[code]);
  };
  for (std::uint32_t code = 1; code <= root.code; ++code) {
    if (uses[code] == 0) continue;
    const Node& node = nodes_[code / 2];
    if (code == 1 || node.entity) {
      sums[code].push_back(node.entity ? Conjunction{2 * *node.entity + code % 2} : Conjunction{});
      continue;
    }
    budget.poll({"operators expanded", code / 2});
    Sum left = take(operand(node.left, code));
    Sum right = take(operand(node.right, code));
    if ((code % 2 == 1 ? left.size() + right.size() : left.size() * right.size()) > most_terms)
      return std::nullopt;
    if (code % 2 == 1) left.splice(left.end(), right);
    sums[code] = code % 2 == 1 ? std::move(left) : multiplied(left, right, budget);
  }
  return std::vector<Conjunction>(std::make_move_iterator(sums.back().begin()),
                                  std::make_move_iterator(sums.back().end()));
}

}  // namespace microtome::rs
