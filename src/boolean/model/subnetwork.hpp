// What is left of a network once some nodes have settled. Every search of the long run works on these.
#pragma once

#include <optional>

#include "boolean/model/network.hpp"
#include "engine/explicit/digraph.hpp"

namespace microtome::boolean {

struct Rule {
  enum class Role : std::uint8_t {
    /// Nothing is known of the node yet.
    Open,
    /// No trap space fixes the node any further.
    Changing,
    /// The node was assumed to have a value, and the function has to agree with that.
    MustBeOff,
    MustBeOn,
  };

  Node node = 0;
  Function function = 0;
  Role role = Role::Open;

  bool is_constraint() const { return role == Role::MustBeOff || role == Role::MustBeOn; }
  bool operator==(const Rule&) const = default;
};

/// In the order of the nodes. A function may also read nodes that have no rule here, which keep changing.
using Subnetwork = std::vector<Rule>;

Subnetwork whole_network(std::span<const Function> rules);

struct SubnetworkHash {
  std::size_t operator()(const Subnetwork& rules) const;
};

/// Simplifies subnetworks and takes them apart.
class Reducer {
 public:
  Reducer(Functions& functions, std::size_t nodes)
      : functions_(functions), fixed_(nodes, Value::Free), places_(nodes, nowhere) {}

  Functions& functions() const { return functions_; }
  std::size_t node_count() const { return fixed_.size(); }

  /// Puts in the facts, and every value that follows from them or from a constant rule. Those values are added to
  /// `facts`, and their rules go. False if a rule contradicts a fact.
  bool percolate(Subnetwork& rules, Facts& facts);
  /// The edges lead from each rule to the places of the rules of its regulators.
  engine::Digraph regulators(const Subnetwork& rules);
  /// Drops the nodes that lead to no feedback loop, no constraint and no node that is `kept`. They follow the
  /// others, so attractors with and without them correspond one to one.
  void drop_outputs(Subnetwork& rules, const std::vector<bool>& kept);
  /// The parts that share no node.
  std::vector<Subnetwork> components(Subnetwork rules);
  /// The rules of these nodes, and of all that regulates them.
  Subnetwork upstream_of(const Subnetwork& rules, std::span<const Node> nodes);

 private:
  static constexpr std::uint32_t nowhere = UINT32_MAX;

  Functions& functions_;
  /// These two are by node, and are blank between calls.
  Space fixed_;
  std::vector<std::uint32_t> places_;
};

}  // namespace microtome::boolean
