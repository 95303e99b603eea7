#pragma once

#include <optional>

#include "rs/model/textbook.hpp"

namespace microtome::rs {

/// Gives assertions their meaning on one step. The label is worked out only if an atom asks for it.
class StepView {
 public:
  StepView(const Model& model, const Pool& result, const Pool& context)
      : model_(model), result_(result), context_(context) {}

  const Pool& set(StepSet which) const;
  bool holds(logic::AtomId id) const;
  bool holds(const logic::Formula& assertion) const { return logic::evaluate(assertion, valuation()); }
  logic::Valuation valuation() const {
    return [this](logic::AtomId id) { return holds(id); };
  }

 private:
  const Model& model_;
  const Pool& result_;
  const Pool& context_;
  mutable std::optional<Pool> available_;
  mutable std::optional<textbook::Label> label_;
};

/// The value of a guard or CTL atom, which reads only the result.
bool holds_in(const Model& model, const logic::Formula& assertion, const Pool& result);

}  // namespace microtome::rs
