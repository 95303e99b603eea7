// Learns invariants as Molina and others (2016) learn them from examples, with reached states as the examples. The
// checker proves what is learnt, or refutes it with a run whose states are further examples.
#pragma once

#include "logic/verdict.hpp"
#include "rs/invariants/clauses.hpp"

namespace microtome::rs {

struct Invariant {
  Claim claim;
  /// Holds, or Unknown if it is only true of all the states that were met.
  Verdict verdict = Verdict::Unknown;
};

struct LearntInvariants {
  std::vector<Invariant> invariants;
  std::size_t states = 0;
  /// How many guesses the checker refuted.
  std::size_t refuted = 0;
  /// The limit that left some verdicts unknown, if one did.
  std::string limit;
};

struct InvariantQuery {
  std::vector<EntityId> entities;
  std::size_t most_parts = 2;
  /// How many random runs give the first examples, and how long each is.
  std::uint64_t runs = 2000;
  Step steps = 100;
  std::uint64_t seed = 1;
};

/// The entities that a result can have or lack. What only a context supplies is in no result.
std::vector<EntityId> entities_of_results(const Model& model);

/// Claims about every result of every run.
LearntInvariants learn_invariants(Model model, const InvariantQuery& query, const Budget& budget);

/// The claim as CTL. Its atoms are added to the model.
logic::Formula formula_of(const Claim& claim, Model& model);
/// The claim as a sentence that reads back as that formula.
std::string sentence_of(const Claim& claim, const Model& model);

}  // namespace microtome::rs
