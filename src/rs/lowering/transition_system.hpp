#pragma once

#include "engine/explicit/search.hpp"
#include "rs/model/moves.hpp"
#include "rs/sim/simulator.hpp"
#include "rs/sim/trace.hpp"

namespace microtome::rs {

/// A model under every choice of its environment. The model and the budget must outlive it.
class ModelSystem : public engine::TransitionSystem {
 public:
  struct Configuration {
    State state;
    ProcessState position;
  };
  struct Transition {
    engine::StepLabel label;
    const Pool& result;
    const Pool& context;
    engine::PackedState target;
  };

  ModelSystem(const Model& model, const Budget& budget);

  void initial_states(const std::function<void(engine::PackedState)>& visit) override;
  void successors(engine::PackedState state, const Visit& visit) override;
  std::unique_ptr<TransitionSystem> clone() override { return std::make_unique<ModelSystem>(*this); }

  /// As successors, with each step's sets.
  void transitions(engine::PackedState state, const std::function<bool(const Transition&)>& visit);
  std::vector<std::uint32_t> pack(const Configuration& configuration) const;
  Configuration unpack(engine::PackedState state) const;
  /// The context of a step. It is empty for engine::stutter.
  Pool context_of(engine::PackedState source, engine::StepLabel label) const;
  /// The path's contexts, replayed on the textbook semantics.
  Trace trace_of(const engine::Path& path) const;

 private:
  std::vector<Move> moves_from(const Configuration& configuration) const;
  void fill_context(const Offer& offer, std::uint64_t subset, Pool& context) const;

  const Model& model_;
  const Budget& budget_;
  Simulator simulator_;
  Pool nothing_;
  std::uint64_t steps_taken_ = 0;
};

}  // namespace microtome::rs
