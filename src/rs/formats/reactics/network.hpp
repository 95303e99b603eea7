// A ReactICS model: processes that react apart, and an automaton that says which of them take each step.
#pragma once

#include <map>
#include <optional>
#include <vector>

#include "rs/model/model.hpp"
#include "support/budget.hpp"

namespace microtome::rs::reactics {

/// A number in Network::species. Names of entities are the same in every process.
using Species = std::uint32_t;
/// A number in Network::processes, and in the model's agents.
using ProcessNumber = std::uint32_t;

struct Reaction {
  std::vector<Species> reactants;
  std::vector<Species> inhibitors;
  std::vector<Species> products;
  Place place;
};

struct Transition {
  /// The active processes, each with its context.
  std::map<ProcessNumber, std::vector<Species>> contexts;
  std::uint32_t source = 0;
  std::uint32_t target = 0;
  std::optional<logic::Formula> guard;
};

struct Network {
  NameTable processes;
  NameTable species;
  NameTable locations;
  /// By process.
  std::vector<std::vector<Reaction>> reactions;
  std::vector<Place> location_places;
  std::uint32_t first_location = 0;
  std::vector<Transition> transitions;
};

/// The entity that says that a process holds a species.
inline std::string held_name(std::string_view process, std::string_view species) {
  return std::string(process) + "." + std::string(species);
}
/// The entity that says that the context gives a species to a process.
inline std::string given_name(std::string_view process, std::string_view species) {
  return "given/" + held_name(process, species);
}

/// Adds the entities that the processes can hold, and an agent for each process.
void declare_processes(const Network& network, Model& model);
/// Adds the reactions and the environment of one reaction system with the same states and steps.
void lower(const Network& network, Model& model, const Budget& budget);

}  // namespace microtome::rs::reactics
