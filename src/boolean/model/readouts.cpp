#include "boolean/model/readouts.hpp"

#include <fmt/core.h>

#include "boolean/model/kinetics.hpp"
#include "rs/model/levels.hpp"
#include "rs/model/names.hpp"
#include "rs/model/notation.hpp"
#include "support/text.hpp"

namespace microtome::boolean {
namespace {

Readout readout_with(const rs::Model& model, Node node) {
  return {rs::species_name(model, node), rs::nodes_with(model, node)};
}

}  // namespace

int Readout::level_in(const Space& space) const {
  if (std::ranges::any_of(nodes, [&](Node node) { return space[node] == Value::Free; })) return changing;
  return static_cast<int>(std::ranges::count_if(nodes, [&](Node node) { return space[node] == Value::On; }));
}

Readout readout_named(const rs::Model& model, std::string_view name, const Place& place) {
  if (std::vector<Node> nodes = rs::nodes_of_species(model, name); !nodes.empty())
    return {std::string(name), std::move(nodes)};
  const Node node = rs::entity_named(model, name, place);
  return {model.entities[node], {node}};
}

std::vector<Readout> default_readouts(const rs::Model& model, Network& network) {
  const auto count = static_cast<Node>(model.entity_count());
  std::vector<bool> is_shown(count, true);
  if (const Kinetics* kinetics = kinetics_of(model); kinetics != nullptr) {
    for (Node node = 0; node < count; ++node) is_shown[node] = std::ranges::binary_search(kinetics->outputs, node);
  } else {
    for (Node node = 0; node < count; ++node) {
      const std::vector<Node> own = readout_with(model, node).nodes;
      for (const Node regulator : network.functions.support(network.wild_type[node])) {
        if (network.is_input(regulator) || std::ranges::count(own, regulator) == 0) is_shown[regulator] = false;
      }
    }
  }
  const auto gather = [&](const auto& is_wanted) {
    std::vector<Readout> readouts;
    for (Node node = 0; node < count; ++node) {
      Readout readout = readout_with(model, node);
      if (readout.nodes[0] == node && std::ranges::all_of(readout.nodes, is_wanted))
        readouts.push_back(std::move(readout));
    }
    return readouts;
  };
  std::vector<Readout> readouts = gather([&](Node node) -> bool { return is_shown[node]; });
  return readouts.empty() ? gather([&](Node node) { return !network.is_input(node); }) : readouts;
}

std::vector<Node> nodes_of(std::span<const Readout> readouts) {
  std::vector<Node> nodes;
  for (const Readout& readout : readouts) nodes.insert(nodes.end(), readout.nodes.begin(), readout.nodes.end());
  return nodes;
}

std::string fact_text(const rs::Model& model, Fact fact) {
  if (const auto level = rs::level_of_node(model, fact.node))
    return fact.on || level->level > 1
               ? fmt::format("{} {} {}", level->species, fact.on ? ">=" : "<", level->level)
               : "no " + level->species;
  return (fact.on ? "" : "no ") + rs::shown_name(model, fact.node);
}

std::string facts_text(const rs::Model& model, std::span<const Fact> facts) {
  return join(texts_of(facts, [&](Fact fact) { return fact_text(model, fact); }));
}

std::vector<std::string> levels_text(const rs::Model& model, std::span<const Node> nodes_on,
                                     std::span<const Node> changing) {
  std::vector<std::string> texts;
  for (const Node node : nodes_on) {
    const auto level = rs::level_of_node(model, node);
    if (!level) {
      texts.push_back(rs::shown_name(model, node));
      continue;
    }
    const std::vector<Node> all = rs::nodes_of_species(model, level->species);
    const auto has_next = [&](std::span<const Node> nodes) {
      return level->level < all.size() && std::ranges::count(nodes, all[level->level]) > 0;
    };
    if (!has_next(nodes_on))
      texts.push_back(fmt::format("{}{}{}", level->species, has_next(changing) ? ">=" : "=", level->level));
  }
  return texts;
}

}  // namespace microtome::boolean
