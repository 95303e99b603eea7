// A reaction system with its contexts, as a circuit for bit-parallel runs, SAT and BDDs.
#pragma once

#include <map>
#include <optional>
#include <vector>

#include "engine/circuit/circuit.hpp"
#include "rs/model/model.hpp"
#include "support/budget.hpp"

namespace microtome::rs {

struct CircuitOptions {
  /// Entities that get a switch: a latch that starts free and never changes. While it is on, the entity is
  /// knocked out, or forced. Forcing wins.
  std::vector<EntityId> may_knock_out;
  std::vector<EntityId> may_force;
  /// Whether uncertain reactions get a switch too, and uncertain entities start free. Otherwise, as in a run,
  /// the reactions exist and the entities are absent.
  bool keeps_uncertainty = false;
  /// If set, the environment is ignored, and each of these entities has an input of its own.
  std::optional<std::vector<EntityId>> free_context;
};

/// Whatever the inputs are, they pick one of the environment's moves. Where it has none, the context is empty and
/// the state stays. Reachable states of the circuit and of the model correspond one to one.
struct ModelCircuit {
  engine::Circuit circuit;
  /// By entity: D, C and W. A result is a latch, unless the entity is knocked out, is forced or has a switch.
  std::vector<engine::Signal> result;
  std::vector<engine::Signal> context;
  std::vector<engine::Signal> available;
  /// By entity: the latch behind its result.
  std::vector<engine::Signal> stored;
  /// By entity: latch k is on when the entity will be in the result k + 1 steps from now.
  std::vector<std::vector<engine::Signal>> pending;
  /// The latches that say where the environment is.
  std::vector<engine::Signal> position;
  /// Whether the environment has a move. It reads no input.
  engine::Signal moves = engine::high;
  /// Signals that a search may take to be on without losing a run, as long as no fixed start is changed: they are
  /// off only in unreachable states, and for inputs that pick the same move as other inputs do.
  std::vector<engine::Signal> assumable;

  std::map<EntityId, engine::Signal> knock_out_switches;
  std::map<EntityId, engine::Signal> force_switches;
  /// On when the uncertain reaction exists.
  std::map<ReactionId, engine::Signal> reaction_switches;

  /// Adds the gates of an assertion on a step. Nothing fires where the environment has no move.
  engine::Signal on_step(const Model& model, const logic::Formula& assertion);
  /// Adds the gates of an assertion that reads only the result.
  engine::Signal on_state(const Model& model, const logic::Formula& assertion);
  engine::Signal fires(const Model& model, ReactionId id);
};

/// Throws LimitReached, with the reason, for a model that has no circuit: one with concentration levels, with
/// very long delays, or with a context that grows without end.
ModelCircuit to_circuit(const Model& model, const Budget& budget, const CircuitOptions& options = {});

/// The entities whose signals are on.
Pool pool_of(const std::vector<engine::Signal>& signals, const engine::StepValues& values);

}  // namespace microtome::rs
