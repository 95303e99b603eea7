#pragma once

#include "rs/model/model.hpp"
#include "rs/model/rule_graph.hpp"

namespace microtome::boolean {

inline constexpr int highest_species_level = 100;

/// Gathers the nodes and rules of a Boolean network.
class NetworkBuilder {
 public:
  NetworkBuilder(const Source& source, Warnings& warnings, const Budget& budget);

  /// From now on, node() gives the nodes of this model, and fails on any other name.
  void use_nodes_of(const rs::Model& model) { closed_ = &model; }

  rs::Model& model() { return model_; }
  rs::BooleanNetwork& network() { return network_; }
  rs::RuleGraph& graph() { return graph_; }
  /// The node with this name, which is added if it is new.
  rs::EntityId node(std::string_view name, Span span);
  bool has_rule(rs::EntityId node) const {
    return network_.rules.contains(node) || network_.open_rules.contains(node);
  }
  /// `rule` is in graph(), which is cleared. Without `text`, the terms are shown. Fails on a second rule for a
  /// node.
  void add_rule(rs::EntityId target, rs::RuleGraph::Ref rule, const Place& place, std::string_view text = {});
  /// The value, in graph(), of a function that the file leaves open. Calls with one name share the function,
  /// unless the name is empty.
  rs::RuleGraph::Ref unknown_function(const std::string& name, std::span<const rs::RuleGraph::Ref> arguments,
                                      const Place& place);
  /// Gives a node that has no rule any function of its regulators. For a rule that calls an unknown function, it
  /// notes what the regulations ask of it.
  void add_regulations(rs::EntityId target, std::span<const rs::BooleanNetwork::Regulation> regulations,
                       const Place& place);
  /// A species with the levels 0 to n becomes n nodes, of which the k-th says "at least k" (van Ham's mapping).
  std::vector<rs::EntityId> add_species(const std::string& name, const std::string& shown, int levels,
                                        const Place& place);
  /// As in GINsim and bioLQM, a species moves one level a step towards its target. `aims_for` says when the target
  /// is at least that level.
  void add_level_rules(const std::vector<rs::EntityId>& nodes, const Place& place,
                       const std::function<rs::RuleGraph::Ref(int level)>& aims_for);
  /// A node without a rule becomes an input.
  rs::Model finish();

 private:
  /// Warns of an input whose name looks like a part of a rule.
  void warn_if_expression(rs::EntityId input);

  Source source_;
  Warnings& warnings_;
  const Budget& budget_;
  rs::Model model_;
  const rs::Model* closed_ = nullptr;
  rs::BooleanNetwork network_;
  rs::RuleGraph graph_;
  bool graph_has_unknowns_ = false;
  /// By name: the first unknown of a function, and how many arguments it has.
  std::map<std::string, std::pair<std::uint32_t, std::size_t>> unknown_functions_;
};

}  // namespace microtome::boolean
