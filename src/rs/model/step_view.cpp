#include "rs/model/step_view.hpp"

namespace microtome::rs {

const Pool& StepView::set(StepSet which) const {
  if (which == StepSet::D) return result_;
  if (which == StepSet::C) return context_;
  if (!available_) available_ = united(result_, context_);
  if (which == StepSet::W) return *available_;
  if (!label_) label_ = textbook::label_of(model_, *available_);
  return which == StepSet::R ? label_->reactants : which == StepSet::I ? label_->inhibitors : label_->products;
}

bool StepView::holds(logic::AtomId id) const {
  const Atom& atom = model_.atoms[id];
  if (atom.kind == Atom::Kind::NonEmpty) return !set(atom.set).empty();
  if (atom.kind == Atom::Kind::Fired) {
    return textbook::multiplicity(model_.reactions[atom.reaction], set(StepSet::W)).has_value();
  }
  return std::ranges::all_of(atom.amounts, [&](Amount amount) {
    return atom.set == StepSet::W ? result_.has(amount) || context_.has(amount) : set(atom.set).has(amount);
  });
}

bool holds_in(const Model& model, const logic::Formula& assertion, const Pool& result) {
  return StepView(model, result, result).holds(assertion);
}

}  // namespace microtome::rs
