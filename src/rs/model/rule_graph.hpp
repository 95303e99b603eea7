#pragma once

#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "engine/rules/functions.hpp"
#include "rs/model/reaction.hpp"
#include "support/budget.hpp"

namespace microtome::rs {

/// Boolean expressions over entities, as a flat list of "and" nodes whose operands may be negated.
/// Published rules nest ten thousand deep, so nothing here recurses.
class RuleGraph {
 public:
  /// A node, or its negation.
  struct Ref {
    std::uint32_t code = 0;
    Ref operator!() const { return {code ^ 1}; }
    bool operator==(const Ref&) const = default;
  };
  /// An entity's number doubled, plus one if it is to be absent. A term's literals are sorted.
  using Term = std::vector<std::uint32_t>;
  static constexpr std::size_t most_terms = 1'000'000;
  /// For function_in, whose operations on a diagram recurse once for each of its variables.
  static constexpr std::size_t most_regulators = 5000;

  static Ref constant(bool value) { return {value ? 1U : 0U}; }
  static std::uint32_t literal(EntityId entity, bool present) { return 2 * entity + (present ? 0 : 1); }
  Ref variable(EntityId entity);
  Ref all_of(const Term& literals);
  Ref both(Ref left, Ref right);
  Ref either(Ref left, Ref right) { return !both(!left, !right); }
  Ref differ(Ref left, Ref right) { return either(both(left, !right), both(!left, right)); }
  Ref at_least(std::size_t count, std::span<const Ref> operands);
  void clear() { nodes_.resize(1); }

  /// The value of an expression, or nothing if `value_of_entity` knows none for an entity in the graph.
  std::optional<bool> value_of(Ref root,
                               const std::function<std::optional<bool>(EntityId)>& value_of_entity) const;

  /// In the order that they were written. Nothing if there are more than `most_terms` on the way.
  std::optional<std::vector<Term>> sum_of_products(Ref root, const Budget& budget) const;

  /// The diagram tests the entities in the order in which they were first written, which keeps those together that
  /// belong together.
  engine::Function function_in(engine::Functions& functions, Ref root, const Budget& budget) const;
  /// The expression in another algebra. `of_entity(entity)`, `both(left, right)` and `negation(value)` give its
  /// values.
  template <class Value, class OfEntity, class Both, class Negation>
  Value fold(Ref root, Value of_false, OfEntity&& of_entity, Both&& both, Negation&& negation) const {
    std::vector<Value> values{of_false};
    const auto value_at = [&](Ref ref) -> Value {
      return ref.code % 2 == 1 ? negation(values[ref.code / 2]) : Value(values[ref.code / 2]);
    };
    for (const Node& node : std::span(nodes_).subspan(1, root.code / 2)) {
      if (node.entity) {
        values.push_back(of_entity(*node.entity));
        continue;
      }
      const Value left = value_at(node.left);
      values.push_back(both(left, value_at(node.right)));
    }
    return value_at(root);
  }
  /// The entity, if the expression is nothing but its name.
  std::optional<EntityId> entity_at(Ref ref) const {
    return ref.code % 2 == 0 ? nodes_[ref.code / 2].entity : std::nullopt;
  }
  /// Each entity once, in rising order.
  std::vector<EntityId> entities() const;

 private:
  struct Node {
    Ref left;
    Ref right;
    std::optional<EntityId> entity;
  };
  /// Whether counting alone shows that a sum has more than `most_terms`. `uses` marks the sums that are needed.
  bool is_surely_too_large(std::span<const std::uint32_t> uses) const;

  /// Node 0 is false.
  std::vector<Node> nodes_{Node{}};
};

}  // namespace microtome::rs
