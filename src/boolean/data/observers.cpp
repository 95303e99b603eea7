#include "boolean/data/observers.hpp"

#include <ranges>

#include "rs/model/levels.hpp"
#include "support/sorted.hpp"

namespace microtome::boolean {

Observers::Observers(Network& network, const rs::Model& model, std::span<const Case> cases) {
  std::size_t most = 1 + rs::Levels(model).steps().size();
  for (const Case& row : cases) {
    std::size_t changing = 0;
    for (const Observation& one : row.observed)
      changing += one.level == Readout::changing ? one.readout.nodes.size() : 0;
    most = std::max(most, changing);
  }
  while (nodes_.size() <= most) nodes_.push_back(add_observer(network, Functions::constant(false)));
}

void Observers::watch(std::span<const Observation> observed, Functions& functions,
                      std::vector<Function>& rules) const {
  Facts steady;
  std::size_t next = 1;
  for (const Observation& one : observed) {
    std::ranges::copy(one.facts(), std::back_inserter(steady));
    if (one.level != Readout::changing) continue;
    for (const Node node : one.readout.nodes) rules[nodes_[next++]] = functions.literal(node);
  }
  rules[nodes_[0]] = conjunction_of(std::move(steady), functions);
}

bool Observers::agree(std::span<const Observation> observed, std::span<const Value> values) {
  std::size_t next = 1;
  for (const Observation& one : observed) {
    if (one.level != Readout::changing) continue;
    if (std::ranges::count(values.subspan(next, one.readout.nodes.size()), Value::Free) == 0) return false;
    next += one.readout.nodes.size();
  }
  return values[0] == Value::On;
}

Function conjunction_of(Facts facts, Functions& functions) {
  sort_unique(facts);
  if (std::ranges::adjacent_find(facts, {}, &Fact::node) != facts.end()) return Functions::constant(false);
  Function all = Functions::constant(true);
  for (const auto [node, on] : facts | std::views::reverse)
    all = on ? functions.decide(node, 0, all) : functions.decide(node, all, 0);
  return all;
}

bool agrees_with(std::span<const Observation> observed, const Space& space) {
  return std::ranges::all_of(observed,
                             [&](const Observation& one) { return one.readout.level_in(space) == one.level; });
}

}  // namespace microtome::boolean
