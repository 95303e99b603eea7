#include "boolean/formats/network_builder.hpp"

#include <fmt/core.h>

#include "rs/model/idle_names.hpp"
#include "rs/model/notation.hpp"
#include "support/sorted.hpp"
#include "support/text.hpp"

namespace microtome::boolean {

namespace {

/// A hint for a word that people write in place of a rule, and seldom mean as a node. Empty for any other name.
std::string_view likelier_meaning_of_input(std::string_view name) {
  const std::string lowered = lower_case(name);
  if (lowered == "on" || lowered == "off") return "the constants of a rule are 0 and 1";
  if (lowered == "input" || lowered == "none" || name == "NA" || lowered == "n/a")
    return "to make a node an input, give it no rule, or its own name as its rule";
  if (lowered == "rule" || lowered == "rules" || lowered == "function")
    return "if this line is a heading, start it with #";
  return {};
}

}  // namespace

NetworkBuilder::NetworkBuilder(const Source& source, Warnings& warnings, const Budget& budget)
    : source_(source), warnings_(warnings), budget_(budget), model_{.source = source} {}

rs::EntityId NetworkBuilder::node(std::string_view name, Span span) {
  const auto known = model_.entities.find(name);
  return known ? *known : model_.entity(name, {source_, span});
}

void NetworkBuilder::add_rule(rs::EntityId target, rs::RuleGraph::Ref rule, const Place& place,
                              std::string_view text) {
  const std::string& name = model_.entities[target];
  const std::size_t line = place.line();
  if (has_rule(target)) {
    place.fail(fmt::format("'{}' has two rules, on lines {} and {}", name, network_.rules[target].line, line),
               "join them with | or &");
  }
  const auto terms = graph_.sum_of_products(rule, budget_);
  if (!terms) {
    place.fail(fmt::format("multiplied out, the rule for '{}' has more than the limit of {} terms", name,
                           grouped(rs::RuleGraph::most_terms)),
               "give parts of it nodes of their own");
  }
  graph_.clear();
  const std::size_t first = model_.reactions.size();
  for (const rs::RuleGraph::Term& term : *terms) {
    rs::Reaction& reaction = model_.reactions.emplace_back(rs::Reaction{.products = {{target}}, .line = line});
    for (const std::uint32_t literal : term)
      (literal % 2 == 0 ? reaction.reactants : reaction.inhibitors).push_back({literal / 2});
  }
  std::vector<const rs::Reaction*> own;
  for (std::size_t i = first; i < model_.reactions.size() && text.empty(); ++i)
    own.push_back(&model_.reactions[i]);
  network_.rules[target] = {text.empty() ? rs::rule_text(own, model_.entities.names()) : std::string(text), line};
}

void NetworkBuilder::warn_if_expression(rs::EntityId input) {
  const std::string_view name = model_.entities[input];
  const auto joins_nodes = [&](char sign) {
    const std::size_t at = name.find(sign);
    return at != std::string_view::npos && model_.entities.find(name.substr(0, at)) &&
           model_.entities.find(name.substr(at + 1));
  };
  std::string hint;
  if (name.find_first_not_of("0123456789.") == std::string_view::npos)
    hint = "the constants of a rule are 0 and 1";
  if (joins_nodes('-')) hint = "rules have no minus: write A & !B";
  if (joins_nodes('+')) hint = "rules have no plus: write A | B";
  if (name.find_first_of("&|!") != std::string_view::npos)
    hint = "quotes make one name; a rule has none around it";
  if (const std::string_view meant = likelier_meaning_of_input(name); !meant.empty()) hint = meant;
  for (const std::string_view dash : {"–", "—", "−", "‑"}) {
    const std::size_t at = name.find(dash);
    if (at != std::string_view::npos && model_.entities.find(std::string(name).replace(at, dash.size(), "-")))
      hint = "it has a typographic dash, where the other node of this name has a hyphen";
  }
  if (hint.empty()) return;
  warnings_.push_back(
      model_.entity_places[input].diagnose(fmt::format("'{}' is read as the name of an input", name), hint));
}

rs::Model NetworkBuilder::finish() {
  if (model_.entity_count() == 0)
    throw InputError(Diagnostic{.message = "the network has no nodes", .file = source_.name()});
  for (rs::EntityId entity = 0; entity < model_.entity_count(); ++entity) {
    if (has_rule(entity)) continue;
    network_.inputs.push_back(entity);
    warn_if_expression(entity);
    model_.reactions.push_back(
        {.reactants = {{entity}}, .products = {{entity}}, .line = model_.entity_places[entity].line()});
  }
  for (const auto& [first, second] : rs::pairs_differing_in_case(model_)) {
    warnings_.push_back(model_.entity_places[second].diagnose(
        fmt::format("'{}' and '{}' differ only by case", model_.entities[first], model_.entities[second]),
        "they are read as two nodes"));
  }
  sort_unique(model_.initial);
  model_.network = std::move(network_);
  return std::move(model_);
}

}  // namespace microtome::boolean
