#include "rs/sim/stepper.hpp"

#include "rs/model/step_view.hpp"

namespace microtome::rs {

Stepper::Stepper(const Model& model)
    : model_(model),
      simulator_(model),
      trace_(simulator_.result()),
      history_{{simulator_.state(), start_of(model.contexts, model.contexts.environment)}} {}

std::vector<Move> Stepper::moves() const {
  return moves_of(model_.contexts, history_.back().second,
                  [&](GuardId guard) { return holds_in(model_, model_.contexts.guards[guard], state().result); });
}

void Stepper::give(std::span<const Amount> supplied, std::optional<ProcessState> position) {
  Pool context = state().result;
  context.clear();
  for (const Amount amount : supplied) {
    if (amount.level > 1 && context.levels().empty()) throw InputError("this model has no concentration levels");
    context.add(amount);
  }
  withhold(model_, context);
  simulator_.reset(state());
  simulator_.step(context);
  trace_.append(context, simulator_.result());
  history_.emplace_back(simulator_.state(),
                        position ? std::move(*position) : ProcessState(history_.back().second));
}

void Stepper::back(Step steps) {
  trace_.truncate(trace_.length() - std::min(steps, trace_.length()));
  history_.resize(trace_.length() + 1);
}

}  // namespace microtome::rs
