#include "boolean/family/family.hpp"

namespace microtome::boolean {

void open_single_regulations(rs::Model& model) {
  rs::BooleanNetwork& network = *model.network;
  for (const Node node : std::vector(network.written_order)) {
    const rs::BooleanNetwork::Rule rule = network.rules.at(node);
    const std::vector<Node> regulators = rule.graph->entities();
    if (!rule.text.empty() || regulators.size() != 1) continue;
    rs::RuleGraph graph;
    const rs::RuleGraph::Ref is_on = graph.variable(regulators[0]);
    const rs::RuleGraph::Ref if_off =
        graph.both(!is_on, graph.variable(rs::BooleanNetwork::first_unknown + network.unknowns++));
    const rs::RuleGraph::Ref root = graph.either(
        if_off, graph.both(is_on, graph.variable(rs::BooleanNetwork::first_unknown + network.unknowns++)));
    const Sign sign = rule.graph->entity_at(rule.root) ? Sign::Positive : Sign::Negative;
    network.open_rules[node] = {
        {"", rule.line, rule.place, std::make_shared<const rs::RuleGraph>(std::move(graph)), root},
        {{regulators[0], sign}}};
    network.rules.erase(node);
    std::erase(network.written_order, node);
  }
}

}  // namespace microtome::boolean
