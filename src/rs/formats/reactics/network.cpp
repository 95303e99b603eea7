// The context supplies active/p for each active process. An active p finds a species e in p.e, in given/p.e, or in
// q.e of another active q, so a reaction becomes one for each way to find its reactants. An inactive process keeps
// what it holds by reactions that active/p inhibits. Where many processes at once hold e those ways would
// multiply, and the context supplies shared/e, by a guard, whenever one of them does.
#include "rs/formats/reactics/network.hpp"

#include <fmt/core.h>

#include <set>

#include "support/sorted.hpp"
#include "support/text.hpp"

namespace microtome::rs::reactics {
namespace {

using Kind = Process::Kind;
using Team = std::vector<ProcessNumber>;

constexpr std::size_t most_direct_holders = 3;
constexpr std::size_t most_ways_to_react = 100'000;

class Lowering {
 public:
  Lowering(const Network& network, Model& model, const Budget& budget)
      : network_(network),
        model_(model),
        budget_(budget),
        holders_(network.species.size()),
        is_read_(network.species.size()),
        is_shared_(network.species.size()),
        teams_(network.processes.size()) {}

  void lower() {
    survey();
    for (ProcessNumber process = 0; process < network_.processes.size(); ++process) add_process(process);
    add_automaton();
  }

 private:
  EntityId held(ProcessNumber process, Species species) {
    return model_.entity(held_name(network_.processes[process], network_.species[species]));
  }
  EntityId given(ProcessNumber process, Species species) {
    return model_.entity(given_name(network_.processes[process], network_.species[species]));
  }
  EntityId active(ProcessNumber process) { return model_.entity("active/" + network_.processes[process]); }
  EntityId shared(Species species) { return model_.entity("shared/" + network_.species[species]); }

  static Team team_of(const Transition& transition) {
    Team team;
    for (const auto& [process, context] : transition.contexts) team.push_back(process);
    return team;
  }
  Team holders_in(Team team, Species species) const {
    std::erase_if(team, [&](ProcessNumber process) { return !holders_[species].contains(process); });
    return team;
  }

  void survey() {
    for (ProcessNumber process = 0; process < network_.processes.size(); ++process) {
      for (const Reaction& reaction : network_.reactions[process]) {
        for (const Species species : reaction.products) holders_[species].insert(process);
        for (const Species species : reaction.reactants) is_read_[species] = true;
        for (const Species species : reaction.inhibitors) is_read_[species] = true;
      }
    }
    std::set<Team> teams;
    for (const Transition& transition : network_.transitions) {
      teams.insert(team_of(transition));
      for (const auto& [process, context] : transition.contexts) {
        for (const Species species : context) receives_.emplace(process, species);
      }
    }
    for (const Team& team : teams) {
      budget_.check();
      for (const ProcessNumber process : team) teams_[process].push_back(team);
      for (Species species = 0; team.size() > most_direct_holders && species < holders_.size(); ++species) {
        if (is_read_[species] && holders_in(team, species).size() > most_direct_holders)
          is_shared_[species] = true;
      }
    }
  }

  /// Where a process can find a species while `others` are active: each an entity, and what it needs to be seen.
  std::vector<std::vector<Term>> sources(ProcessNumber process, Species species, const Team& others) {
    std::vector<std::vector<Term>> found;
    if (holders_[species].contains(process)) found.push_back({{held(process, species)}});
    if (receives_.contains({process, species})) found.push_back({{given(process, species)}});
    if (is_shared_[species]) {
      found.push_back({{shared(species)}});
    } else {
      for (const ProcessNumber other : holders_in(others, species))
        found.push_back({{held(other, species)}, {active(other)}});
    }
    return found;
  }

  /// The other processes of a team that directly hold one of some species.
  Team suppliers(ProcessNumber process, Team team, const std::vector<Species>& wanted) const {
    std::erase_if(team, [&](ProcessNumber other) {
      return other == process || std::ranges::none_of(wanted, [&](Species species) {
               return !is_shared_[species] && holders_[species].contains(other);
             });
    });
    return team;
  }

  /// Each way is its reactants and its inhibitors.
  std::set<std::pair<std::vector<Term>, std::vector<Term>>> ways_to_react(ProcessNumber process,
                                                                          const Reaction& reaction) {
    std::set<std::pair<Team, Team>> situations;
    std::set<ProcessNumber> possible_inhibitors;
    for (const Team& team : teams_[process]) {
      const Team inhibiting = suppliers(process, team, reaction.inhibitors);
      possible_inhibitors.insert(inhibiting.begin(), inhibiting.end());
      situations.emplace(suppliers(process, team, reaction.reactants), inhibiting);
    }
    std::set<std::pair<std::vector<Term>, std::vector<Term>>> ways;
    for (const auto& [supplying, inhibiting] : situations) {
      std::vector<Term> inhibitors;
      for (const Species species : reaction.inhibitors) {
        for (const auto& source : sources(process, species, inhibiting)) inhibitors.push_back(source[0]);
      }
      for (const ProcessNumber other : possible_inhibitors) {
        if (!std::ranges::binary_search(inhibiting, other)) inhibitors.push_back({active(other)});
      }
      sort_unique(inhibitors);
      for (std::vector<Term>& reactants : reactant_sets(process, reaction, supplying, ways.size())) {
        sort_unique(reactants);
        const auto is_inhibitor = [&](const Term& term) { return std::ranges::binary_search(inhibitors, term); };
        if (std::ranges::none_of(reactants, is_inhibitor)) ways.emplace(std::move(reactants), inhibitors);
      }
    }
    return ways;
  }

  std::vector<std::vector<Term>> reactant_sets(ProcessNumber process, const Reaction& reaction,
                                               const Team& supplying, std::size_t ways_so_far) {
    std::vector<std::vector<Term>> sets{{{active(process)}}};
    for (const Species species : reaction.reactants) {
      budget_.check();
      std::vector<std::vector<Term>> longer;
      for (const auto& source : sources(process, species, supplying)) {
        for (std::vector<Term> set : sets) {
          set.insert(set.end(), source.begin(), source.end());
          longer.push_back(std::move(set));
        }
      }
      sets = std::move(longer);
      if (sets.size() + ways_so_far <= most_ways_to_react) continue;
      reaction.place.fail(
          fmt::format("this reaction can find its reactants in more than {} ways", grouped(most_ways_to_react)),
          "split it into reactions with fewer reactants");
    }
    return sets;
  }

  void add_process(ProcessNumber process) {
    const std::string& name = network_.processes[process];
    std::map<Species, std::size_t> first_lines;
    std::size_t number = 0;
    for (const Reaction& reaction : network_.reactions[process]) {
      rs::Reaction lowered{.name = fmt::format("{}/{}", name, ++number), .line = reaction.place.line()};
      for (const Species species : reaction.products) {
        lowered.products.push_back({held(process, species)});
        first_lines.try_emplace(species, lowered.line);
      }
      const auto ways = ways_to_react(process, reaction);
      std::size_t variant = 0;
      for (const auto& way : ways) {
        rs::Reaction& added = model_.reactions.emplace_back(lowered);
        std::tie(added.reactants, added.inhibitors) = way;
        if (ways.size() > 1) added.name += fmt::format(".{}", ++variant);
      }
    }
    for (const auto& [species, line] : first_lines) {
      const std::vector<Term> kept{{held(process, species)}};
      model_.reactions.push_back({.reactants = kept,
                                  .inhibitors = {{active(process)}},
                                  .products = kept,
                                  .name = fmt::format("{}/keeps/{}", name, network_.species[species]),
                                  .line = line});
    }
  }

  ProcessId transition_process(const Transition& transition, ProcessId target) {
    Contexts& contexts = model_.contexts;
    Offer offer;
    for (const auto& [process, context] : transition.contexts) {
      offer.supplied.push_back({active(process)});
      for (const Species species : context) offer.supplied.push_back({given(process, species)});
    }
    std::vector<ProcessId> parts;
    for (Species species = 0; transition.contexts.size() > 1 && species < is_shared_.size(); ++species) {
      if (!is_shared_[species]) continue;
      std::vector<logic::Formula> holdings;
      for (const ProcessNumber process : holders_in(team_of(transition), species))
        holdings.push_back(model_.presence(held(process, species)));
      if (holdings.empty()) continue;
      const logic::Formula is_held = logic::junction(logic::Op::Or, std::move(holdings));
      const ProcessId supplies = contexts.guarded(is_held, contexts.prefix({{{shared(species)}}}, Contexts::stop));
      const ProcessId omits = contexts.guarded(logic::negation(is_held), contexts.prefix({}, Contexts::stop));
      parts.push_back(contexts.combine(Kind::Choice, {supplies, omits}));
    }
    if (parts.empty()) return contexts.prefix(std::move(offer), target);
    parts.push_back(contexts.prefix(std::move(offer), Contexts::stop));
    return contexts.add(
        {.kind = Kind::Bounded, .next = target, .parts = {contexts.combine(Kind::Parallel, std::move(parts))}});
  }

  void add_automaton() {
    Contexts& contexts = model_.contexts;
    std::vector<ProcessId> calls;
    for (std::uint32_t location = 0; location < network_.locations.size(); ++location) {
      calls.push_back(
          contexts.call(contexts.declare(network_.locations[location], network_.location_places[location])));
    }
    std::vector<std::vector<ProcessId>> moves(calls.size());
    for (const Transition& transition : network_.transitions) {
      budget_.check();
      const ProcessId move = transition_process(transition, calls[transition.target]);
      moves[transition.source].push_back(transition.guard ? contexts.guarded(*transition.guard, move) : move);
    }
    // Each location is a process of its own, even without a move, because processes know the location.
    for (std::uint32_t location = 0; location < calls.size(); ++location) {
      if (moves[location].empty()) moves[location].push_back(Contexts::stop);
      const ProcessId body = contexts.add({.kind = Kind::Choice, .parts = std::move(moves[location])});
      contexts.definitions[location].body = body;
    }
    contexts.environment = calls[network_.first_location];
  }

  const Network& network_;
  Model& model_;
  const Budget& budget_;
  /// By species: the processes that make it.
  std::vector<std::set<ProcessNumber>> holders_;
  std::vector<bool> is_read_;
  std::vector<bool> is_shared_;
  std::set<std::pair<ProcessNumber, Species>> receives_;
  /// By process: each set of active processes that it is in.
  std::vector<std::vector<Team>> teams_;
};

}  // namespace

void declare_processes(const Network& network, Model& model) {
  model.agents.clear();
  for (ProcessNumber process = 0; process < network.processes.size(); ++process) {
    Agent& agent = model.agents.emplace_back(Agent{network.processes[process]});
    for (const Reaction& reaction : network.reactions[process]) {
      for (const Species species : reaction.products) {
        agent.sees.push_back(model.entity(held_name(agent.name, network.species[species]), reaction.place));
      }
    }
    sort_unique(agent.sees);
  }
}

void lower(const Network& network, Model& model, const Budget& budget) {
  declare_processes(network, model);
  Lowering(network, model, budget).lower();
  model.stays_when_stopped = false;
}

}  // namespace microtome::rs::reactics
