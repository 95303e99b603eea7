// Experiments, and what was seen in them.
#pragma once

#include "boolean/model/readouts.hpp"

namespace microtome::boolean {

struct Condition {
  /// Empty if the row has none.
  std::string name;
  /// The inputs that it sets.
  Facts inputs;
  rs::Changes changes;
};

struct Observation {
  Readout readout;
  /// Or Readout::changing.
  int level = 0;

  /// What a state at this level has. Empty for a read-out that keeps changing.
  Facts facts() const;
};

/// One row of a table of observations.
struct Case {
  /// Rows count from 1 below the header.
  std::size_t row = 0;
  Place place;
  Condition condition;
  /// The first and the last step at which the observations hold. Without them, they hold in the long run.
  std::optional<std::pair<rs::Step, rs::Step>> steps;
  /// In place of the model's environment, with the text that the table has for it.
  std::optional<rs::ProcessId> context;
  std::string context_text;
  std::vector<Observation> observed;
};

/// The inputs that it sets, and the nodes that it knocks out or forces.
Facts held_in(const rs::Model& model, const Condition& condition);
/// The model with these nodes held as well.
rs::Model model_holding(rs::Model model, std::span<const Fact> facts);
/// The model as the experiment has it.
rs::Model model_under(const rs::Model& model, const Case& row);

/// A condition for each combination of the open inputs. It leaves them open if they have too many for a table.
std::vector<Condition> input_combinations(const rs::Model& model, Network& network,
                                          std::span<const Readout> readouts);

/// The nodes that a table can set: a network's inputs, and what a reaction system takes and never makes.
std::vector<bool> settable_nodes(const rs::Model& model);

}  // namespace microtome::boolean
