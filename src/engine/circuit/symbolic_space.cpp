#include "engine/circuit/symbolic_space.hpp"

namespace microtome::engine {
namespace {

std::vector<Signal> roots_of(const SymbolicSpace::Meaning& meaning) {
  std::vector<Signal> roots = meaning.returning;
  for (const auto& [formula, signal] : meaning.signals) roots.push_back(signal);
  for (const std::vector<Signal>& view : meaning.views) roots.insert(roots.end(), view.begin(), view.end());
  return roots;
}

}  // namespace

SymbolicSpace::SymbolicSpace(const Circuit& circuit, Meaning meaning, const Guidance& guidance,
                             const Budget& budget, std::uint64_t most_nodes)
    : meaning_(std::move(meaning)),
      system_(circuit, roots_of(meaning_), guidance, budget, most_nodes),
      walk_{{system_.initial()}} {}

Bdd SymbolicSpace::release(const Set& stop, Set through, Restriction steps) {
  for (Set last; through != last;) {
    last = through;
    through &= stop | system_.before(through, allowed(steps));
  }
  return through;
}

void SymbolicSpace::walk_to(const Set& through, const Set& goal, Restriction steps) {
  system_.follow(walk_, system_.layers(here(), through, goal, allowed(steps)), goal, allowed(steps));
}

}  // namespace microtome::engine
