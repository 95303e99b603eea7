#include "rs/model/levels.hpp"

#include "support/sorted.hpp"

namespace microtome::rs {
namespace {

/// A process that for ever supplies nothing, or one of `nodes` with the levels below it.
ProcessId choice_of_level(Contexts& contexts, const Levels& levels, const std::vector<EntityId>& nodes) {
  const ProcessId choice = contexts.add({});
  std::vector<ProcessId> branches{contexts.prefix({}, choice)};
  for (const EntityId node : nodes) {
    Offer offer{.supplied = {{node}}};
    levels.add_lower(offer.supplied);
    branches.push_back(contexts.prefix(std::move(offer), choice));
  }
  contexts.replace(choice, {.kind = Process::Kind::Choice, .parts = std::move(branches)});
  return choice;
}

}  // namespace

Levels::Levels(const Model& model) {
  if (!model.network) return;
  for (const std::string& species : model.network->multi_valued) {
    // A species' nodes are numbered in a row.
    for (int level = 2; const auto node = model.entities.find(species + "_b" + std::to_string(level)); ++level) {
      steps_.emplace_back(*node, *node - 1);
    }
  }
  std::ranges::sort(steps_);
}

std::vector<EntityId> Levels::up_to(EntityId entity) const {
  std::vector<EntityId> nodes{entity};
  while (std::ranges::binary_search(steps_, std::pair(nodes.back(), nodes.back() - 1)))
    nodes.push_back(nodes.back() - 1);
  return nodes;
}

std::vector<EntityId> Levels::from(EntityId entity) const {
  std::vector<EntityId> nodes{entity};
  while (std::ranges::binary_search(steps_, std::pair(nodes.back() + 1, nodes.back())))
    nodes.push_back(nodes.back() + 1);
  return nodes;
}

void Levels::add_lower(std::vector<Amount>& amounts) const {
  for (const Amount amount : empty() ? std::vector<Amount>() : amounts) {
    for (const EntityId lower : up_to(amount.entity)) amounts.push_back({lower});
  }
  sort_unique(amounts);
}

std::vector<EntityId> nodes_of_species(const Model& model, std::string_view species) {
  std::vector<EntityId> nodes;
  if (!model.network || model.entities.find(species)) return nodes;
  while (const auto node = model.entities.find(std::string(species) + "_b" + std::to_string(nodes.size() + 1)))
    nodes.push_back(*node);
  if (nodes.size() == 1) nodes.clear();
  return nodes;
}

std::optional<NodeLevel> level_of_node(const Model& model, EntityId node) {
  const std::string& name = model.entities[node];
  const std::size_t suffix = name.rfind("_b");
  if (suffix == std::string::npos) return std::nullopt;
  const std::vector<EntityId> nodes = nodes_of_species(model, name.substr(0, suffix));
  const auto place = std::ranges::find(nodes, node);
  if (place == nodes.end()) return std::nullopt;
  return NodeLevel{name.substr(0, suffix), static_cast<std::size_t>(place - nodes.begin()) + 1};
}

std::vector<EntityId> nodes_with(const Model& model, EntityId node) {
  const auto level = level_of_node(model, node);
  return level ? nodes_of_species(model, level->species) : std::vector{node};
}

std::string species_name(const Model& model, EntityId node) {
  const auto level = level_of_node(model, node);
  return level ? level->species : model.entities[node];
}

void supply_levels_in_order(Model& model) {
  const Levels levels(model);
  if (levels.empty()) return;
  Contexts& contexts = model.contexts;
  contexts.change_offers([&](Offer& offer) { levels.add_lower(offer.supplied); });
  const auto written = static_cast<ProcessId>(contexts.size());
  for (ProcessId id = 0; id < written; ++id) {
    const Process prefix = contexts[id];
    if (prefix.kind != Process::Kind::Prefix) continue;
    Offer rest = contexts.offer(prefix.index);
    std::map<EntityId, std::vector<EntityId>> by_species;
    for (const EntityId node : rest.optional) by_species[levels.up_to(node).back()].push_back(node);
    std::vector<ProcessId> parts;
    for (const auto& [first_level, nodes] : by_species) {
      if (nodes.back() == first_level) continue;
      parts.push_back(choice_of_level(contexts, levels, nodes));
      for (const EntityId node : nodes) std::erase(rest.optional, node);
    }
    if (parts.empty()) continue;
    // The species choose side by side, so that the process does not grow with the product of their levels.
    parts.push_back(contexts.repeat(std::move(rest)));
    const ProcessId all = contexts.combine(Process::Kind::Parallel, std::move(parts));
    contexts.replace(id,
                     {.kind = Process::Kind::Bounded, .next = prefix.next, .count = prefix.count, .parts = {all}});
  }
}

}  // namespace microtome::rs
