#pragma once

#include "cspoz/prove/prover.hpp"

namespace microtome::cspoz {

struct ProofOptions {
  /// Without invariants, an event counts as blocking unless its precondition is true in every state.
  bool invariants = true;
  /// Whether an event that is known to block needs a run to show it.
  bool runs = true;
  /// Whether a class that is searched in an instant is still worth the prover's slow method.
  bool is_thorough = true;
  /// For each question to the prover.
  double seconds = 5;
};

/// Whether an occurrence of an event can find its precondition false.
struct Finding {
  enum class Kind { Total, NeverBlocks, Blocks, Unknown, NotTried };
  Kind kind = Kind::NotTried;
  /// For NeverBlocks, by control point. They have been confirmed as they stand here.
  std::vector<Term> invariants;
  bool supplied = false;
  std::optional<BlockedRun> witness;

  bool may_block() const { return kind >= Kind::Blocks; }
};

struct Blocking {
  /// By occurrence.
  std::vector<Finding> findings;
  /// By channel and effect: whether it is not proved to be possible wherever the channel is offered.
  std::vector<std::vector<bool>> may_block;
};

/// Warns of supplied invariants that do not prove their event, and then looks for others.
Blocking analyse_blocking(const Class& spec, const ProofOptions& options, const Budget& budget,
                          Warnings& warnings);

/// The channels that occur, and can block nowhere.
std::vector<ChannelId> never_blocking(const Class& spec, const Blocking& blocking);

}  // namespace microtome::cspoz
