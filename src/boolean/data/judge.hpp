// Decides exactly whether a model agrees with a table of observations, and says why it does not.
#pragma once

#include "boolean/attractors/oscillation.hpp"
#include "boolean/data/observers.hpp"
#include "boolean/data/runs.hpp"
#include "boolean/traps/mechanisms.hpp"

namespace microtome::boolean {

/// What it takes for a row to pass.
struct Standard {
  Update update = Update::Synchronous;
  /// Whether one attractor or run that agrees is enough.
  bool some = false;
  /// If there is a start, only the attractors that it can reach count.
  std::optional<Space> start;
};

/// One way in which the model goes against an observation. At most one of the three reasons is there.
struct Mismatch {
  /// As the experiment has it.
  rs::Model model;
  std::optional<Mechanism> mechanism;
  std::optional<Oscillation> oscillation;
  std::optional<RunAgainst> run;
};

/// What the experiment and its context hold on or off, if the row is about attractors. It is if it has no step,
/// the model has no delays, levels or doubts, and the context is the same at every step.
std::optional<Facts> steady_holds(const rs::Model& model, const Case& row);

/// The model's rules, with no regard to its context.
Network network_without_context(const rs::Model& model, const Budget& budget);

class Judge {
 public:
  /// The model must outlive this. Throws InputError for a row that the update gives no meaning.
  Judge(const rs::Model& model, std::span<const Case> cases, Standard standard, const Budget& budget);

  const Standard& standard() const { return standard_; }
  /// From now on, judges this model, which differs from the first only in what makes the `changed` nodes and in
  /// its contexts. It must outlive its use.
  void consider(const rs::Model& edited, std::span<const Node> changed);

  bool passes(const Case& row);
  /// The levels that the read-out has in some attractor or run of the row, with Readout::changing last.
  std::vector<int> levels_of(const Case& row, const Readout& readout);
  /// Some attractor or run must disagree with the observation.
  Mismatch mismatch_of(const Case& row, const Observation& observation);

  /// For a row about attractors: a trap space in which every attractor disagrees.
  std::optional<Facts> trap_space_against(const Case& row);
  /// For such a row: one of the first few attractors, if one of them disagrees.
  std::optional<Attractor> attractor_against(const Case& row, std::span<const Observation> observed);
  /// For such a row: where one synchronous run settles. This is quick, and only a guess at the attractors.
  Space glimpse_of(const Case& row);

 private:
  std::vector<Function> rules_of(const Case& row);
  bool agree(const Case& row, std::span<const Observation> observed, bool some);
  /// A trap space in which any of these holds goes against the observations.
  std::vector<Function> goals_against(std::span<const Observation> observed);
  std::optional<Mechanism> mechanism_against(const Case& row, const Observation& observation);
  std::vector<Attractor> reached(const Case& row);
  rs::Model model_with_reactions(const Case& row) const;

  const rs::Model* model_;
  Standard standard_;
  const Budget& budget_;
  /// These are there if any row is about attractors.
  std::optional<Observers> observers_;
  std::optional<AttractorSearch> search_;
  std::vector<Function> rules_;
};

}  // namespace microtome::boolean
