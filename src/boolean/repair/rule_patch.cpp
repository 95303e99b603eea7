#include <fmt/core.h>

#include <set>

#include "boolean/repair/patches.hpp"
#include "boolean/repair/rule_text.hpp"

namespace microtome::boolean {
namespace {

/// AEON's arrow for each regulator that the rule names.
std::map<Node, std::string> arrows_of(const rs::BooleanNetwork::Rule& rule, const Budget& budget) {
  std::map<Node, std::string> arrows;
  for (const Node regulator : rule.graph->entities()) arrows[regulator] = "-??";
  Functions functions;
  const Function function = rule.graph->function_in(functions, rule.root, budget);
  const std::vector<Node> support = functions.support(function);
  for (std::size_t i = 0; i < support.size(); ++i) {
    const Sign sign = functions.signs(function)[i];
    arrows[support[i]] = sign == Sign::Positive ? "->" : sign == Sign::Negative ? "-|" : "-?";
  }
  return arrows;
}

/// AEON refuses a rule that disagrees with the regulations that the file lists for it.
void patch_regulations(const rs::Model& original, const Draft& draft, Node target, Patch& patch,
                       const Budget& budget) {
  const std::map<Node, std::string> before = arrows_of(original.network->rules.at(target), budget);
  std::map<Node, std::string> after = arrows_of(draft.model.network->rules.at(target), budget);
  for (std::size_t number = 1; number <= patch.source.line_count(); ++number) {
    const Span line = patch.source.span_of(patch.source.line(number));
    Scanner in(patch.source, line, {});
    const std::optional<Node> regulator = original.entities.find(in.take(peek_node_name(in).size()));
    const std::size_t arrow = in.offset();
    if (!regulator || (!in.accept("->") && !in.accept("-|") && !in.accept("-?"))) continue;
    in.accept("?");
    const Span sign = in.span_from(arrow);
    if (original.entities.find(peek_node_name(in)) != target || !before.contains(*regulator)) continue;
    if (!after.contains(*regulator)) {
      patch.splices.push_back({{line.offset, line.length + 1}, ""});
    } else if (after[*regulator] != before.at(*regulator)) {
      patch.splices.push_back({sign, after[*regulator]});
    }
  }
  for (const auto& [regulator, arrow] : after) {
    if (!before.contains(regulator))
      patch.new_lines.push_back(
          fmt::format("{} {} {}", original.entities[regulator], arrow, original.entities[target]));
  }
}

/// A line like that of the rule for `example`, in which `input` has itself as its rule.
std::string line_that_declares(const rs::Model& model, Node input, Node example) {
  const Source& source = *model.source;
  const Span rule = model.network->rules.at(example).place.span;
  const std::size_t start = source.span_of(source.line(source.line_of(rule.offset))).offset;
  std::string lead(source.text().substr(start, rule.offset - start));
  const std::string& name = model.entities[example];
  const std::size_t at = std::min(lead.rfind(name), lead.size());
  const std::size_t mark = at > 0 && (lead[at - 1] == '$' || lead[at - 1] == '"') ? 1 : 0;
  const std::string written = name_in_rule(model.entities[input]);
  const std::string quote = lead.ends_with('"') ? "\"" : "";
  return lead.replace(at, name.size(), mark > 0 ? model.entities[input] : written).substr(at - mark) + written +
         quote;
}

}  // namespace

void patch_rules(const rs::Model& original, const Draft& draft, bool lists_regulations, Patch& patch,
                 const Budget& budget) {
  const RuleNotation notation(original, budget);
  std::set<Node> mentioned;
  for (const auto& [node, rule] : draft.model.network->rules) {
    for (const Node regulator : rule.graph->entities()) mentioned.insert(regulator);
  }
  for (const Node node : draft.changed) {
    const rs::BooleanNetwork::Rule& rule = original.network->rules.at(node);
    patch.splices.push_back(
        {{rule.place.span.offset, notation.rule_of(node).text.size()}, draft.model.network->rules.at(node).text});
    if (lists_regulations) patch_regulations(original, draft, node, patch, budget);
    // An input whose last mention goes would leave the network, and the table that sets it would no longer fit.
    for (const Node regulator : rule.graph->entities()) {
      if (std::ranges::count(original.network->inputs, regulator) == 0 || !mentioned.insert(regulator).second)
        continue;
      if (lists_regulations) patch.new_lines.push_back(fmt::format("{0} -> {0}", original.entities[regulator]));
      patch.new_lines.push_back(line_that_declares(original, regulator, node));
    }
  }
}

}  // namespace microtome::boolean
