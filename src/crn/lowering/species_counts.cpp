#include "crn/lowering/species_counts.hpp"

#include <fmt/core.h>

#include <cmath>
#include <map>

#include "crn/sim/textbook.hpp"
#include "engine/explicit/state_graph.hpp"
#include "engine/mdd/order.hpp"
#include "support/text.hpp"

namespace microtome::crn {
namespace {

constexpr std::size_t most_counts_of_a_species = 1 << 22;
/// Saturation would never end on a network that grows for ever. Such growth usually shows near the start, so a
/// short search looks for it first.
constexpr std::uint64_t states_searched_for_growth = 5000;
/// Orders are tried on a copy of the network with no more than this many molecules of a kind.
constexpr double trial_molecules = 10;
constexpr std::uint64_t trial_allowance = 60'000'000;
/// A network that is done within this much work needs no better order.
constexpr std::uint64_t easy_work = 2'000'000;

}  // namespace

SpeciesCounts::SpeciesCounts(Network network) : network_(std::move(network)) {
  if (!network_.events.empty()) {
    throw InputError(
        Diagnostic{.message = "the states of a network with SBML events depend on time, so they cannot be listed",
                   .file = network_.file,
                   .line = network_.events[0].line});
  }
  if (network_.species.empty())
    throw InputError(Diagnostic{.message = "this network has no species", .file = network_.file});
  for (const Species& species : network_.species) {
    counts_.push_back({species.initial});
    numbers_.push_back({{species.initial, 0}});
  }
  for (const Reaction& reaction : network_.reactions) events_.push_back(event_of(reaction));
}

mdd::Event SpeciesCounts::event_of(const Reaction& reaction) {
  const auto refuse_form = [&] {
    refuse_law(network_, reaction, "is not a product of counts, so it is unclear when the reaction can happen",
               "states and check take laws such as k*A*B and k*A*(A-1)");
  };
  const auto with_constants = [&](SpeciesId id) {
    return network_.species[id].kind == Species::Kind::Counted ? variable(id)
                                                               : number(network_.species[id].initial);
  };
  const std::optional<Monomial> law =
      reaction.law ? monomial_form(substitute(*reaction.law, with_constants)) : mass_action(network_, reaction);
  if (!law || law->constant < 0) refuse_form();
  std::map<SpeciesId, Action> actions;
  for (const Factor& factor : law->factors) {
    double& least = actions[factor.variable].least;
    if (factor.offset != least && factor.offset != least - 1) refuse_form();
    least = factor.offset + 1;
  }
  for (const Change& change : changes_of(network_, reaction)) {
    Action& action = actions[change.species];
    if (action.least < -change.amount && law->constant > 0) {
      refuse_law(network_, reaction,
                 fmt::format("does not vanish when '{}' runs short", network_.species[change.species].name),
                 OPTION("mass-action") " reads k*A*A as k*A*(A-1)");
    }
    action.change = change.amount;
  }
  // Every event has a part, even one that changes nothing.
  if (actions.empty()) actions[0] = {.least = -HUGE_VAL};
  if (law->constant == 0) actions.begin()->second.least = HUGE_VAL;

  mdd::Event event;
  for (const auto& [species, action] : actions) {
    const auto index = static_cast<std::uint32_t>(std::ranges::find(actions_, action) - actions_.begin());
    if (index == actions_.size()) actions_.push_back(action);
    event.parts.push_back({species, index});
  }
  return event;
}

logic::AtomId SpeciesCounts::add_atom(Atom atom) {
  atoms_.push_back(std::move(atom));
  return atoms_.size() - 1;
}

std::vector<std::vector<mdd::LocalState>> SpeciesCounts::initial_states() {
  return {network_.species.size(), {0}};
}

std::vector<mdd::LocalState> SpeciesCounts::moves(mdd::Part part, mdd::LocalState from) {
  std::vector<double>& counts = counts_[part.component];
  if (counts[from] < actions_[part.action].least) return {};
  const auto [entry, is_new] =
      numbers_[part.component].emplace(counts[from] + actions_[part.action].change, counts.size());
  if (is_new) counts.push_back(entry->first);
  if (counts.size() > most_counts_of_a_species) {
    throw LimitReached(fmt::format("'{}' takes more than {} different counts",
                                   network_.species[part.component].name, grouped(most_counts_of_a_species)));
  }
  return {entry->second};
}

std::optional<engine::Amounts> SpeciesCounts::fire(mdd::EventId event, const engine::Amounts& state) const {
  if (!(textbook_propensity(network_, network_.reactions[event], state) > 0)) return std::nullopt;
  engine::Amounts after = state;
  fire_textbook_reaction(network_, network_.reactions[event], after);
  for (std::size_t i = 0; i < after.size(); ++i) {
    if (after[i] < 0 && after[i] != state[i]) return std::nullopt;
  }
  return after;
}

/// Karp and Miller's test: firings that leave more of something and less of nothing can be repeated for ever.
void SpeciesCounts::refuse_endless_growth(const Budget& budget) {
  engine::AsyncSystem system(*this);
  const engine::StateGraph graph = engine::explore(system, budget, states_searched_for_growth);
  for (engine::StateId last = 1; !graph.complete && last < graph.size(); ++last) {
    budget.poll({{}, last});
    const engine::Amounts later = engine::AsyncSystem::unpack(graph.states[last]);
    std::size_t steps = 1;
    for (engine::StateId first = last; first != 0 && steps <= 64; ++steps) {
      const engine::Amounts earlier = engine::AsyncSystem::unpack(graph.states[first = graph.parents[first]]);
      if (!std::ranges::equal(earlier, later, std::less_equal())) continue;
      const std::vector<engine::StepLabel> run = graph.path_to(last).labels;
      const auto firings = texts_of(std::span(run).last(steps),
                                    [&](engine::StepLabel event) { return "'" + event_text(event) + "'"; });
      throw LimitReached(
          fmt::format("there are infinitely many states: {} can be repeated for ever, making more and more {}",
                      prose_list(firings, "and", 6),
                      network_.species[std::ranges::mismatch(earlier, later).in1 - earlier.begin()].name));
    }
  }
}

/// The spans of reactions say little about a small, dense network, where the order can matter a thousandfold.
mdd::Options SpeciesCounts::saturation_options(const Budget& budget) {
  refuse_endless_growth(budget);
  try {
    mdd::StateSpace(*this, budget, {.allowance = easy_work}).reachable();
    return {};
  } catch (const engine::OutOfEffort&) {
    Network small = network_;
    for (Species& species : small.species) {
      if (species.kind == Species::Kind::Counted) species.initial = std::min(species.initial, trial_molecules);
    }
    SpeciesCounts copy(std::move(small));
    return {.order = mdd::level_order_by_trial(copy, trial_allowance, budget)};
  }
}

}  // namespace microtome::crn
