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
  if (closed_ != nullptr) return rs::entity_named(*closed_, name, {source_, span});
  const auto known = model_.entities.find(name);
  return known ? *known : model_.entity(name, {source_, span});
}

void NetworkBuilder::add_rule(rs::EntityId target, rs::RuleGraph::Ref rule, const Place& place,
                              std::string_view text) {
  const std::string& name = model_.entities[target];
  const std::size_t line = place.line();
  if (has_rule(target)) {
    place.fail(fmt::format("'{}' has two rules, on lines {} and {}", name,
                           (network_.rules.contains(target) ? network_.rules[target].line
                                                            : network_.open_rules[target].line),
                           line),
               "join them with | or &");
  }
  budget_.check();
  rs::BooleanNetwork::Rule added{std::string(text), line, place,
                                 std::make_shared<const rs::RuleGraph>(std::exchange(graph_, {})), rule};
  if (std::exchange(graph_has_unknowns_, false)) {
    network_.open_rules[target] = {std::move(added)};
    return;
  }
  network_.rules[target] = std::move(added);
  network_.written_order.push_back(target);
}

rs::RuleGraph::Ref NetworkBuilder::unknown_function(const std::string& name,
                                                    std::span<const rs::RuleGraph::Ref> arguments,
                                                    const Place& place) {
  // There are over seven million monotone functions of six arguments, and over 10^12 of seven.
  constexpr std::size_t most_arguments = 6;
  if (arguments.size() > most_arguments)
    place.fail(fmt::format("an unknown rule has {} regulators here, and the limit is {}", arguments.size(),
                           most_arguments),
               "write this rule out, or let a new node gather some of its regulators");
  if (name.empty()) unknown_functions_.erase(name);
  const auto [entry, is_new] = unknown_functions_.try_emplace(name, network_.unknowns, arguments.size());
  const auto [first, count] = entry->second;
  if (count != arguments.size())
    place.fail(fmt::format("'{}' has {} here, and {} elsewhere", abbreviate(name),
                           counted(arguments.size(), "argument"), count));
  if (is_new) network_.unknowns += 1U << count;
  graph_has_unknowns_ = true;
  std::vector<rs::RuleGraph::Ref> table;
  for (std::uint32_t row = 0; row < 1U << count; ++row)
    table.push_back(graph_.variable(rs::BooleanNetwork::first_unknown + first + row));
  for (const rs::RuleGraph::Ref argument : arguments) {
    for (std::size_t i = 0; 2 * i < table.size(); ++i)
      table[i] = graph_.either(graph_.both(argument, table[2 * i + 1]), graph_.both(!argument, table[2 * i]));
    table.resize(table.size() / 2);
  }
  return table[0];
}

void NetworkBuilder::add_regulations(rs::EntityId target,
                                     std::span<const rs::BooleanNetwork::Regulation> regulations,
                                     const Place& place) {
  using Regulation = rs::BooleanNetwork::Regulation;
  if (network_.rules.contains(target)) return;
  std::vector<Regulation> distinct;
  for (const Regulation& regulation : regulations) {
    const auto earlier = std::ranges::find(distinct, regulation.from, &Regulation::from);
    if (earlier == distinct.end()) {
      distinct.push_back(regulation);
    } else if (earlier->sign != regulation.sign) {
      earlier->sign = engine::Sign::Both;
    }
  }
  if (!has_rule(target)) {
    std::vector<rs::RuleGraph::Ref> arguments;
    arguments.reserve(distinct.size());
    for (const Regulation& regulation : distinct) arguments.push_back(graph_.variable(regulation.from));
    // One regulator that has to act, and with a known sign, leaves nothing open.
    if (distinct.size() == 1 && distinct[0].is_essential && distinct[0].sign != engine::Sign::Both)
      return add_rule(target, distinct[0].sign == engine::Sign::Positive ? arguments[0] : !arguments[0], place);
    add_rule(target, unknown_function("", arguments, place), place);
  }
  network_.open_rules.at(target).regulations = std::move(distinct);
}

std::vector<rs::EntityId> NetworkBuilder::add_species(const std::string& name, const std::string& shown,
                                                      int levels, const Place& place) {
  if (levels > 1) network_.multi_valued.push_back(name);
  std::vector<rs::EntityId> nodes;
  for (int level = 1; level <= levels; ++level) {
    const std::string suffix = levels > 1 ? fmt::format("_b{}", level) : "";
    if (model_.entities.find(name + suffix))
      place.fail(fmt::format("two nodes would be named '{}'", name + suffix), "rename one");
    nodes.push_back(model_.entity(name + suffix, place));
    if (!shown.empty() && shown != name) network_.display_names[nodes.back()] = shown + suffix;
  }
  return nodes;
}

void NetworkBuilder::add_level_rules(const std::vector<rs::EntityId>& nodes, const Place& place,
                                     const std::function<rs::RuleGraph::Ref(int level)>& aims_for) {
  for (std::size_t k = 0; k < nodes.size(); ++k) {
    rs::RuleGraph::Ref rule = aims_for(static_cast<int>(k) + 1);
    if (k > 0) rule = graph_.both(rule, graph_.variable(nodes[k - 1]));
    if (k + 1 < nodes.size()) rule = graph_.either(rule, graph_.variable(nodes[k + 1]));
    add_rule(nodes[k], rule, place);
  }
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
