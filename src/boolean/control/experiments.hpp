// What becomes of a network in the long run, under one condition after another.
#pragma once

#include "boolean/attractors/search.hpp"
#include "boolean/control/pool.hpp"
#include "boolean/sim/time_course.hpp"

namespace microtome::boolean {

struct Phenotype {
  /// By read-out, or Readout::changing.
  std::vector<int> levels;
  /// As a decimal.
  std::string attractors;
  /// How many sampled runs ended in it.
  std::uint64_t runs = 0;
};

struct Outcome {
  /// In the order of their levels.
  std::vector<Phenotype> phenotypes;
  /// The long-run mean of the score, and its standard error.
  double score = 0;
  double error = 0;
};

struct Design {
  Update update = Update::Synchronous;
  std::vector<Readout> readouts;
  /// If there is a start, only the attractors that it can reach count.
  std::optional<Space> start;
  std::optional<Expression> score;

  /// Runs are sampled for a score, and for probabilities if those are wanted.
  bool wants_probabilities = false;
  Starts starts;
  Sampling sampling;
  /// How long an asynchronous run lasts. A score is averaged over its second half.
  double time = 0;
};

/// Any number of threads may ask at once.
class Experiments {
 public:
  /// The arguments must outlive this.
  Experiments(const Network& network, const Kinetics* kinetics, const Design& design, const Budget& budget);

  /// With these nodes held. Every condition gets the same random numbers.
  Outcome outcome_of(const Facts& held);

 private:
  struct Tools {
    Tools(const Network& network, const Design& design, const Budget& budget)
        : search(network, design.update, nodes_of(design.readouts), budget) {}
    AttractorSearch search;
    std::optional<Simulator> simulator;
  };
  class Sample;

  std::vector<Phenotype> phenotypes_of(AttractorSearch& search, std::span<const Function> rules,
                                       const Facts& held) const;

  const Kinetics* kinetics_;
  const Design& design_;
  const Budget& budget_;
  Pool<Tools> tools_;
};

}  // namespace microtome::boolean
