#include "rs/long_run/conserved.hpp"

#include <fmt/core.h>

#include <numeric>

#include "engine/circuit/lanes.hpp"
#include "rs/lowering/circuit.hpp"
#include "support/disjoint_sets.hpp"
#include "support/sorted.hpp"

namespace microtome::rs {
namespace {

constexpr std::size_t largest_support = 26;

/// For each set, the union of the sets in its weakly connected component.
std::vector<std::uint32_t> component_covers(const std::vector<std::uint32_t>& successors, const Budget& budget) {
  const std::size_t count = successors.size();
  DisjointSets components(count);
  for (std::uint32_t set = 0; set < count; ++set) {
    budget.poll({"sets joined", set, count});
    components.join(set, successors[set]);
  }
  std::vector<std::uint32_t> covers(count);
  for (std::uint32_t set = 0; set < count; ++set) covers[components.root(set)] |= set;
  for (std::uint32_t set = 0; set < count; ++set) covers[set] = covers[components.root(set)];
  return covers;
}

}  // namespace

Conservation find_conservation(const Model& model, const Budget& budget) {
  if (!is_plain(model)) throw InputError("conserved sets are defined for models without delays and levels");
  Conservation found;
  std::vector<EntityId>& support = found.support;
  for (const Reaction& reaction : model.reactions) {
    for (const auto* terms : {&reaction.reactants, &reaction.products}) {
      for (const Term& term : *terms) support.push_back(term.entity);
    }
  }
  sort_unique(support);
  if (support.size() > largest_support) {
    throw LimitReached(
        fmt::format("the behaviour graph has a node for each subset of {} entities, and the limit is {}",
                    support.size(), largest_support));
  }
  std::ranges::sort(support, {}, [&](EntityId entity) { return model.entities[entity]; });
  budget.reserve(3 * sizeof(std::uint32_t) << support.size());

  ModelCircuit form = to_circuit(model, budget, {.free_context = std::vector<EntityId>()});
  for (const engine::Signal latch : form.stored) form.circuit.set_start(latch, engine::Start::Low);
  std::vector<engine::Signal> latches;
  latches.reserve(support.size());
  for (const EntityId entity : support) latches.push_back(form.stored[entity]);
  found.successors = engine::successor_table(form.circuit, latches, budget);

  std::vector<std::uint32_t> covers = component_covers(found.successors, budget);
  for (std::size_t i = 0; i < support.size(); ++i) found.dependents.push_back(covers[1U << i] & ~(1U << i));
  // A set is conserved when no subset of its complement shares a component with a set that meets it.
  for (std::uint32_t bit = 1; bit < covers.size(); bit *= 2) {
    budget.check();
    for (std::uint32_t set = bit; set < covers.size(); set = (set + 1) | bit) covers[set] |= covers[set ^ bit];
  }
  for (std::uint32_t set = 0; set < covers.size(); ++set) {
    if ((covers[covers.size() - 1 - set] & set) == 0) found.conserved.push_back(set);
  }
  return found;
}

}  // namespace microtome::rs
