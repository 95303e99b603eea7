#pragma once

#include <optional>
#include <string>
#include <vector>

#include "engine/property_result.hpp"
#include "rs/check/query.hpp"

namespace microtome::rs {

using engine::Engine;

/// A reaction that may not exist, or an entity that may be there at first.
struct UncertainPart {
  bool is_reaction = true;
  std::uint32_t id = 0;
  bool operator==(const UncertainPart&) const = default;
};
/// Reactions first, then entities.
std::vector<UncertainPart> uncertain_parts(const Model& model);

/// For each uncertain part, whether it is there; nothing where that is left open.
using Assumptions = std::vector<std::optional<bool>>;

/// A run, as its contexts.
struct Witness {
  enum class Ending : std::uint8_t { Open, Stops, Loops };
  /// An assertion that the answer rests on.
  struct Finding {
    Step step = 0;
    Condition condition;
  };
  /// A formula of knowledge that fails at the end, and the result of a state that the agents cannot rule out.
  struct PossibleWorld {
    logic::Formula knowledge;
    std::vector<Amount> result;
  };

  /// With no part left open.
  Assumptions completion;
  std::vector<std::vector<Amount>> contexts;
  Ending ending = Ending::Open;
  /// The first of the steps that repeat.
  Step loop_start = 0;
  bool is_shortest = false;
  /// The property, or the part of it, whose value the run shows.
  logic::Formula shows;
  bool value = false;
  std::vector<Finding> findings;
  std::optional<PossibleWorld> possible_world;
};

struct Answer {
  Verdict verdict = Verdict::Unknown;
  Engine engine = Engine::Auto;
  std::optional<Witness> witness;
  /// How a verdict without a witness was proved, such as "an inductive invariant of 3 clauses".
  std::string proof;
  /// What suffices for the witness to work, whatever the other uncertain parts are.
  Assumptions sufficient;
};

}  // namespace microtome::rs
