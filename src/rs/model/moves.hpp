// What context processes do: their states and moves.
#pragma once

#include <functional>
#include <vector>

#include "rs/model/process.hpp"

namespace microtome::rs {

/// A process part of the way through.
struct ProcessState {
  ProcessId id = Contexts::stop;
  /// The steps that a Prefix or Bounded has taken.
  std::uint64_t done = 0;
  /// The states inside a Parallel or Bounded.
  std::vector<ProcessState> parts;

  bool operator==(const ProcessState&) const = default;
  std::strong_ordering operator<=>(const ProcessState& other) const;
};

struct Move {
  /// One from each process that moves.
  std::vector<OfferId> offers;
  /// All that were passed on the way.
  std::vector<GuardId> guards;
  ProcessState next;
};

using GuardTest = std::function<bool(GuardId)>;

inline constexpr std::size_t most_moves = std::size_t{1} << 18;

ProcessState start_of(const Contexts& contexts, ProcessId id);

/// Every move whose guards pass. Throws LimitReached beyond `most_moves`, or when recursion under
/// a parallel makes the process grow without end.
std::vector<Move> moves_of(const Contexts& contexts, const ProcessState& state, const GuardTest& passes);

/// One move, with `pick(n)` deciding among n > 1; parallel parts decide apart, so no product is built.
std::optional<Move> pick_move(const Contexts& contexts, const ProcessState& state, const GuardTest& passes,
                              const std::function<std::size_t(std::size_t)>& pick);

/// The union of a move's offers.
Offer offer_of(const Contexts& contexts, const Move& move);

}  // namespace microtome::rs
