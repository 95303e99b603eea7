#include "boolean/repair/rule_text.hpp"

#include <fmt/core.h>

#include "support/text.hpp"

namespace microtome::boolean {

std::string RuleText::with(std::vector<Splice> splices) const {
  std::ranges::sort(splices, std::greater(), [](const Splice& splice) { return splice.span.offset; });
  std::string changed = text;
  for (const Splice& splice : splices) changed.replace(splice.span.offset, splice.span.length, splice.text);
  return changed;
}

RuleNotation::RuleNotation(const rs::Model& model, const Budget& budget)
    : model_(model), budget_(budget), with_blank_{.entities = model.entities} {
  with_blank_.entities.intern(blank_in_rule.substr(1, blank_in_rule.size() - 2));
  using Signs = std::array<std::string_view, 3>;
  static constexpr std::array<Signs, 5> notations{
      {{"!", "&", "|"}, {"!", "&&", "||"}, {"not ", "and", "or"}, {"NOT ", "AND", "OR"}, {"¬", "∧", "∨"}}};
  for (const auto& [node, rule] : model.network->rules) {
    if (rule.text.empty() || rule.graph->entity_at(rule.root)) continue;
    const RuleText written = rule_of(node);
    for (const RulePart& part : written.parts) {
      const auto has_sign = [&](const Signs& signs) {
        return std::ranges::any_of(signs,
                                   [&](std::string_view sign) { return trim(sign) == written.of(part.sign); });
      };
      const auto* const signs = std::ranges::find_if(notations, has_sign);
      if (part.operands.empty() || signs == notations.end()) continue;
      not_sign = (*signs)[0];
      and_sign = (*signs)[1];
      or_sign = (*signs)[2];
      if (part.kind != RulePart::Kind::Not) return;
    }
  }
}

RuleText RuleNotation::read(const std::string& text) const {
  const Source source("rule", text);
  Warnings none;
  NetworkBuilder builder(source, none, budget_);
  builder.use_nodes_of(with_blank_);
  Scanner in(source);
  RuleText rule;
  rule.root = read_rule_expression(
      in, builder, text.find("(t)") != std::string::npos ? RuleDialect::Paper : RuleDialect::BoolNet, &rule.parts);
  rule.text = source.text().substr(0, rule.parts.back().span.offset + rule.parts.back().span.length);
  rule.graph = std::make_shared<const rs::RuleGraph>(std::move(builder.graph()));
  rule.parents.resize(rule.parts.size());
  for (std::size_t i = 0; i < rule.parts.size(); ++i) {
    for (const std::size_t operand : rule.parts[i].operands) rule.parents[operand] = i;
  }
  return rule;
}

RuleText RuleNotation::rule_of(Node node) const {
  const rs::BooleanNetwork::Rule& rule = model_.network->rules.at(node);
  if (!rule.text.empty()) return read(rule.text);
  const auto terms = rule.graph->sum_of_products(rule.root, budget_);
  if (!terms) rule.place.fail(fmt::format("the rule for '{}' is too long to edit", model_.entities[node]));
  const auto text_of_term = [&](const rs::RuleGraph::Term& term) {
    const std::string text =
        join(texts_of(term, [&](std::uint32_t code) { return text_of({code / 2, code % 2 == 0}); }), " & ");
    return term.empty() ? "1" : term.size() > 1 && terms->size() > 1 ? "(" + text + ")" : text;
  };
  return read(terms->empty() ? "0" : join(texts_of(*terms, text_of_term), " | "));
}

std::string RuleNotation::text_of(Fact literal) const {
  return (literal.on ? "" : not_sign) + name_in_rule(model_.entities[literal.node]);
}

}  // namespace microtome::boolean
