#pragma once

#include "rs/formats/rule_graph.hpp"
#include "rs/model/model.hpp"

namespace microtome::boolean {

/// Turns a Boolean network into a reaction system: one reaction for each term of each rule.
class NetworkBuilder {
 public:
  NetworkBuilder(const Source& source, Warnings& warnings, const Budget& budget);

  rs::Model& model() { return model_; }
  rs::BooleanNetwork& network() { return network_; }
  rs::RuleGraph& graph() { return graph_; }
  /// The node with this name, which is added if it is new.
  rs::EntityId node(std::string_view name, Span span);
  bool has_rule(rs::EntityId node) const { return network_.rules.contains(node); }
  /// `rule` is in graph(), which is cleared. Without `text`, the terms are shown. Fails on a second rule for a
  /// node.
  void add_rule(rs::EntityId target, rs::RuleGraph::Ref rule, const Place& place, std::string_view text = {});
  /// A node without a rule becomes an input.
  rs::Model finish();

 private:
  /// Warns of an input whose name looks like a part of a rule.
  void warn_if_expression(rs::EntityId input);

  Source source_;
  Warnings& warnings_;
  const Budget& budget_;
  rs::Model model_;
  rs::BooleanNetwork network_;
  rs::RuleGraph graph_;
};

}  // namespace microtome::boolean
