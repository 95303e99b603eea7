#pragma once

#include "rs/check/query.hpp"
#include "rs/model/step_view.hpp"

namespace microtome::rs {

/// Gives conditions their textbook meaning at one position of a run. Its arguments must outlive it.
class Position {
 public:
  /// Where the run has stopped, `moves` is false and the context is empty.
  Position(const Model& model, const Pool& result, const Pool& context, bool moves)
      : model_(model), result_(result), step_(model, result, context), moves_(moves) {}

  bool holds(const Condition& condition) const {
    if (moves_ ? condition.needs_stop : condition.needs_move) return false;
    return logic::evaluate(condition.assertion, valuation(condition.on_state));
  }

  logic::Valuation valuation(bool on_state) const {
    return [this, on_state](logic::AtomId id) {
      const Atom& atom = model_.atoms[id];
      if (on_state) return StepView(model_, result_, result_).holds(id);
      if (moves_ || atom.reads_state_only()) return step_.holds(id);
      return atom.kind == Atom::Kind::Includes && atom.amounts.empty();
    };
  }

 private:
  const Model& model_;
  const Pool& result_;
  StepView step_;
  bool moves_;
};

}  // namespace microtome::rs
