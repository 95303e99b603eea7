#pragma once

#include <deque>
#include <optional>
#include <vector>

#include "engine/circuit/cover.hpp"
#include "engine/circuit/unroller.hpp"

namespace microtome::engine {

/// Decides whether a signal can ever be on, by IC3 (Bradley 2011; Eén, Mishchenko and Brayton 2011). Frame k is a
/// set of clauses that holds of every state within k steps; when two frames agree they are an invariant.
class Ic3 {
 public:
  enum class Status : std::uint8_t { Open, Reachable, Unreachable };

  Ic3(const Circuit& circuit, Signal target, const Budget& budget);

  /// Goes on for about `effort` more work, or until `cleared()` reaches `most_steps`.
  /// An invariant has passed is_invariant before the answer is Unreachable.
  Status advance(std::uint64_t effort, std::size_t most_steps = SIZE_MAX);
  /// The target is off on this many first steps of every run.
  std::size_t cleared() const { return frames_.size() - 1; }
  std::uint64_t work() const;
  /// A shortest run whose last step has the target on.
  const Stimulus& run() const { return run_; }
  /// Cubes of latches that hold no reachable state.
  const std::vector<Cube>& invariant() const { return invariant_; }

 private:
  struct Frame {
    Frame(const Circuit& circuit, const Budget& budget, Unroller::From from)
        : solver(budget), unroller(circuit, solver, from) {}
    SatSolver solver;
    Unroller unroller;
    /// The cubes that are excluded up to this frame and no further.
    std::vector<Cube> excluded;
  };
  /// States from which `inputs` lead into the obligation below it, or to the target.
  struct Obligation {
    Cube cube;
    Bits inputs;
  };

  bool solve(Frame& frame, std::span<const Literal> assumptions) const;
  bool meets_start(const Cube& cube) const;
  Obligation predecessor(std::size_t frame, std::vector<Signal> wanted);
  bool is_unreachable_from(std::size_t frame, const Cube& cube, Cube* core);
  Cube generalised(std::size_t frame, Cube cube, int depth);
  bool shrinks(std::size_t frame, Cube& cube, const Cube& kept, int depth);
  void learn(std::size_t frame, Cube cube, int depth);
  void exclude(const Cube& cube, std::size_t first, std::size_t last);
  void discharge();
  bool can_push(std::size_t frame, const Cube& cube);
  void open_frame();

  const Circuit& circuit_;
  Signal target_;
  const Budget& budget_;
  Status status_ = Status::Open;
  std::deque<Frame> frames_;
  /// The first belongs to the last frame, and each next one to the frame before.
  std::vector<Obligation> obligations_;
  /// By node: how often a latch has been in a learnt cube.
  std::vector<std::uint32_t> activity_;
  std::uint64_t simulated_ = 0;
  std::uint64_t effort_per_question_ = 0;
  Stimulus run_;
  std::vector<Cube> invariant_;
};

/// Whether the states outside `excluded` hold every first state, are closed under steps, and keep `target` off.
bool is_invariant(const Circuit& circuit, const std::vector<Cube>& excluded, Signal target, const Budget& budget);

}  // namespace microtome::engine
