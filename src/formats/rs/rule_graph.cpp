#include "formats/rs/rule_graph.hpp"

#include <algorithm>
#include <list>
#include <set>

namespace microtome::formats {
namespace {

using Term = RuleGraph::Term;
using Sum = std::list<Term>;

std::optional<Term> product_of(const Term& left, const Term& right) {
  Term term;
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
    std::set<Term> seen;
    sum.remove_if([&](const Term& term) { return !seen.insert(term).second; });
    return;
  }
  for (auto term = sum.begin(); term != sum.end();) {
    const bool is_absorbed = std::ranges::any_of(sum, [&](const Term& other) {
      return &other != &*term && other.size() <= term->size() && std::ranges::includes(*term, other);
    });
    term = is_absorbed ? sum.erase(term) : std::next(term);
  }
}

Sum multiplied(const Sum& left, const Sum& right, const Budget& budget) {
  Sum sum;
  std::uint64_t work = 0;
  for (const Term& one : left) {
    for (const Term& other : right) {
      budget.poll({"terms multiplied", ++work});
      if (auto term = product_of(one, other)) sum.push_back(std::move(*term));
    }
  }
  if (left.size() > 1 && right.size() > 1) absorb(sum);
  return sum;
}

}  // namespace

RuleGraph::Ref RuleGraph::variable(rs::EntityId entity) {
  nodes_.push_back({.entity = entity});
  return {static_cast<std::uint32_t>(2 * (nodes_.size() - 1))};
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

std::optional<std::vector<Term>> RuleGraph::sum_of_products(Ref root, const Budget& budget) const {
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

  std::vector<Sum> sums(uses.size());
  const auto take = [&](std::uint32_t code) {
    return --uses[code] == 0 ? std::move(sums[code]) : Sum(sums[code]);
  };
  for (std::uint32_t code = 1; code <= root.code; ++code) {
    if (uses[code] == 0) continue;
    const Node& node = nodes_[code / 2];
    if (code == 1 || node.entity) {
      sums[code].push_back(node.entity ? Term{2 * *node.entity + code % 2} : Term{});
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
  return std::vector<Term>(std::make_move_iterator(sums.back().begin()),
                           std::make_move_iterator(sums.back().end()));
}

}  // namespace microtome::formats
