// Only the attractors in the smallest trap space around the start can be reached. Most permissive update does all
// that asynchronous update can, so what it cannot reach is out of reach. A walk that arrives proves the opposite.
// Saturation is left with the rare attractor that neither settles.

#include "boolean/attractors/reachable.hpp"

#include <fmt/core.h>

#include "boolean/attractors/state_sets.hpp"
#include "boolean/attractors/walker.hpp"
#include "boolean/traps/permissive.hpp"
#include "support/text.hpp"

namespace microtome::boolean {
namespace {

bool overlap(const Space& one, const Space& other) {
  for (Node node = 0; node < one.size(); ++node) {
    if (one[node] != Value::Free && other[node] != Value::Free && one[node] != other[node]) return false;
  }
  return true;
}

std::vector<Attractor> cycles_after(AttractorSearch& search, std::span<const Function> rules,
                                    const Attractor& start) {
  std::vector<Attractor> cycles;
  for (const Space& state : start.states) {
    const std::vector<Space> cycle = cycle_after(search.network().functions, rules, state, search.budget());
    if (std::ranges::count(cycles, cycle, &Attractor::states) == 0)
      cycles.push_back({span_of(cycle), cycle, std::to_string(cycle.size())});
  }
  return cycles;
}

bool walk_arrives(AttractorSearch& search, std::span<const Function> rules, const Space& start,
                  const Attractor& target, const std::vector<Attractor>& all) {
  constexpr int walks = 60;
  constexpr std::size_t attempts = 12;
  // Entering a trap space is as good as entering the only attractor in it.
  const bool is_alone =
      is_trap_space(search.network().functions, rules, target.space) &&
      std::ranges::count_if(all, [&](const Attractor& one) { return overlap(one.space, target.space); }) == 1;
  const Facts goal = facts_in(is_alone ? target.space : target.states[0]);
  Space first = start;
  for (Node node = 0; node < first.size(); ++node) {
    if (first[node] == Value::Free) first[node] = target.states[0][node];
  }
  const Subnetwork whole = whole_network(rules);
  Walker walker(search.network().functions, whole, rules.size(), search.budget());
  for (int walk = 0; walk < walks; ++walk) {
    walker.start_at(first);
    walker.wander(walk % 3);
    if (walker.reach(goal, goal, attempts)) return true;
  }
  return false;
}

}  // namespace

void sort_attractors(std::vector<Attractor>& attractors) {
  std::ranges::stable_sort(attractors, {}, [](const Attractor& one) {
    return std::pair<bool, const Space&>(!one.is_fixed_point(), one.space);
  });
}

std::vector<Attractor> all_attractors(AttractorSearch& search, std::span<const Function> rules, std::size_t most) {
  std::vector<Attractor> found;
  const auto keep = [&](const Attractor& attractor) {
    found.push_back(attractor);
    return found.size() <= most;
  };
  if (!search.for_each_fixed_point(rules, keep) || !search.for_each_other_attractor(rules, keep, false))
    throw LimitReached(fmt::format(
        "there are more than {} attractors to go through; fix inputs with " OPTION("set"), grouped(most)));
  sort_attractors(found);
  return found;
}

std::vector<Attractor> reachable_attractors(AttractorSearch& search, std::span<const Function> rules,
                                            Attractor start, std::span<const Fact> held,
                                            const std::function<bool(const Attractor&)>& is_wanted) {
  constexpr std::size_t most_attractors = 100'000;
  Functions& functions = search.network().functions;
  for (const auto [node, on] : held) {
    start.space[node] = value_of(on);
    for (Space& state : start.states) state[node] = value_of(on);
  }
  const auto wanted_among = [&](std::vector<Attractor> attractors) {
    if (is_wanted) std::erase_if(attractors, std::not_fn(is_wanted));
    return attractors;
  };
  if (search.update() == Update::Synchronous) return wanted_among(cycles_after(search, rules, start));

  const std::vector<Function> around =
      holding({rules.begin(), rules.end()}, facts_in(smallest_trap_space(functions, rules, start.space)));
  const std::vector<Attractor> all = all_attractors(search, around, most_attractors);
  if (all.size() == 1) return wanted_among(all);
  std::vector<Attractor> reached;
  bool is_settled = true;
  for (const Attractor& attractor : wanted_among(all)) {
    search.budget().check();
    if (!permissive_way(functions, around, start.space, facts_in(attractor.space))) continue;
    if (search.update() == Update::MostPermissive || walk_arrives(search, around, start.space, attractor, all)) {
      reached.push_back(attractor);
      if (is_wanted) return reached;
    } else {
      is_settled = false;
    }
  }
  if (is_settled) return reached;
  return wanted_among(saturated_attractors(functions, whole_network(around), start.space, search.budget()));
}

}  // namespace microtome::boolean
