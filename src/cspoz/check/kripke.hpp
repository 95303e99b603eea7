#pragma once

#include "cspoz/model/run.hpp"
#include "cspoz/model/solver.hpp"
#include "engine/explicit/search.hpp"
#include "engine/explicit/state_store.hpp"

namespace microtome::cspoz {

enum class Purpose {
  /// Every state, or LimitReached with the reason why they cannot be listed.
  Count,
  /// As Count, but an unbounded choice is sampled, and a process that diverges may halt.
  Check,
  /// Some of the states, soon.
  Sample,
};

/// The labelled Kripke structure of a class (Brückner, Metzler and Wehrheim, definition 4).
class Kripke : public engine::TransitionSystem {
 public:
  Kripke(const Class& spec, const Budget& budget, Purpose purpose);

  void initial_states(const std::function<void(engine::PackedState)>& visit) override;
  void successors(engine::PackedState state, const Visit& visit) override;

  void unpack(engine::PackedState packed, State& state) const;
  State unpack(engine::PackedState packed) const;
  static ChannelId channel_of(engine::StepLabel label) { return static_cast<ChannelId>(label); }
  Action action_of(engine::StepLabel label) const;
  Run run_of(const engine::Path& path) const;

  /// The first variable without bounds, if there is one.
  const Variable* unbounded() const { return unbounded_; }
  /// Throws LimitReached if some choice has only been sampled.
  void require_every_choice() const;

 private:
  engine::PackedState pack(PointId point);
  engine::StepLabel label_of(ChannelId channel);

  const Class& spec_;
  Purpose purpose_;
  Solver solver_;
  std::vector<std::vector<Stage>> stages_;
  const Variable* unbounded_ = nullptr;
  engine::StateStore arguments_;
  State source_;
  std::vector<Number> frame_;
  std::vector<std::uint32_t> words_;
  std::uint64_t steps_ = 0;
};

/// A frame for `operation` that holds the values before it.
std::vector<Number> frame_before(const Class& spec, const Operation& operation, std::vector<Number> values);
/// Adds the step that a solved frame describes.
void extend(Run& run, const Class& spec, ChannelId channel, PointId target, const std::vector<Number>& frame);
/// The values of some initial state, or nothing if a sample holds none. Throws InputError if there is none at all.
std::optional<std::vector<Number>> some_initial_values(const Class& spec, Solver& solver);

/// A run of `events` events with random choices, or fewer if it stops. Without `history`, only its last state.
Run random_run(const Class& spec, std::uint64_t events, std::uint64_t seed, const Budget& budget,
               bool history = true);

struct Decision {
  std::optional<Run> counterexample;
  /// Of the product with the property's automaton.
  std::uint64_t states = 0;
};

/// Throws LimitReached, with the reason, where unbounded data leave the answer open.
Decision decide(const Class& spec, const Property& property, const Budget& budget);

}  // namespace microtome::cspoz
