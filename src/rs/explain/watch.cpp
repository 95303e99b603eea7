#include "rs/explain/watch.hpp"

#include "rs/model/step_view.hpp"
#include "support/sorted.hpp"

namespace microtome::rs {
namespace {

/// Turns atoms into facts about one step and the result after it.
class Marker {
 public:
  Marker(const Model& model, const Trace& trace, Step step)
      : model_(model),
        step_(step),
        result_(trace.result(step)),
        context_(trace.context(step)),
        view_(model, result_, context_) {
    if (step < trace.length()) next_ = trace.result(step + 1);
  }

  std::vector<Mark> finish() {
    sort_unique(marks_);
    return std::move(marks_);
  }

  void mark_deciding(const logic::Formula& assertion) {
    for (const logic::AtomId id : logic::deciding_atoms(assertion, view_.valuation())) {
      const Atom& atom = model_.atoms[id];
      if (atom.kind == Atom::Kind::Fired) {
        mark_reaction(model_.reactions[atom.reaction]);
      } else if (atom.kind == Atom::Kind::NonEmpty) {
        for (const Amount amount : view_.set(atom.set).amounts()) mark_in(atom.set, amount);
      } else if (view_.holds(id)) {
        for (const Amount amount : atom.amounts) mark_in(atom.set, amount);
      } else {
        mark_in(atom.set,
                *std::ranges::find_if(atom.amounts, [&](auto one) { return !view_.set(atom.set).has(one); }));
      }
    }
  }

  /// An entity of ff{...}. It is meant as a product when the assertion speaks of it only so, or when that
  /// is the only way in which the step has it.
  void mark_listed(Amount amount, const logic::Formula& assertion) {
    bool as_product = false;
    bool otherwise = false;
    for (const logic::AtomId id : logic::atoms_of(assertion)) {
      const Atom& atom = model_.atoms[id];
      if (std::ranges::count(atom.amounts, amount.entity, &Amount::entity) == 0) continue;
      (atom.set == StepSet::P ? as_product : otherwise) = true;
    }
    const bool is_available = view_.set(StepSet::W).has(amount);
    const bool is_product = view_.set(StepSet::P).has(amount);
    const bool is_next =
        is_available ? is_product && as_product && !otherwise : is_product || (as_product && !otherwise);
    mark_in(is_next ? StepSet::P : StepSet::W, amount);
  }

 private:
  void mark_in(StepSet set, Amount amount) {
    if (set == StepSet::D) return marks_.push_back({step_, fact_in(result_, amount), Where::Result});
    if (set == StepSet::C) return marks_.push_back({step_, fact_in(context_, amount), Where::Context});
    if (set != StepSet::P)
      return marks_.push_back({step_, fact_in(view_.set(StepSet::W), amount), Where::Available});
    const Fact made = fact_in(view_.set(StepSet::P), amount);
    if (next_ && made.holds_in(*next_)) return marks_.push_back({step_ + 1, made, Where::Result});
    // A delayed product is in no result yet, so its producers speak for it.
    for (const Reaction& reaction : model_.reactions) {
      const bool fired = textbook::multiplicity(reaction, view_.set(StepSet::W)).has_value();
      if (fired == made.present && std::ranges::count(reaction.products, amount.entity, &Term::entity) > 0) {
        mark_reaction(reaction);
      }
    }
  }

  /// The reactants of a reaction that fired, or one blocker of one that did not.
  void mark_reaction(const Reaction& reaction) {
    const Pool& available = view_.set(StepSet::W);
    if (const auto x = textbook::multiplicity(reaction, available)) {
      for (const Term& term : reaction.reactants)
        mark_in(StepSet::W, textbook::instantiate(model_, reaction, term, *x));
      return;
    }
    for (const Term& term : reaction.inhibitors) {
      if (available.has({term.entity, term.base})) return mark_in(StepSet::W, {term.entity, term.base});
    }
    for (const Term& term : reaction.reactants) {
      if (!available.has({term.entity, term.base})) return mark_in(StepSet::W, {term.entity, term.base});
    }
  }

  const Model& model_;
  Step step_;
  Pool result_;
  Pool context_;
  std::optional<Pool> next_;
  StepView view_;
  std::vector<Mark> marks_;
};

Violation violation_at(const Model& model, const Trace& trace, Step step,
                       const std::vector<logic::Monitor::Box>& failed) {
  Marker marker(model, trace, step);
  for (const auto& [assertion, outcome] : failed) {
    if (outcome.unmarked) marker.mark_deciding(assertion);
    for (const logic::AtomId id : outcome.marks) {
      for (const Amount amount : model.atoms[id].amounts) marker.mark_listed(amount, assertion);
    }
  }
  return {step, marker.finish()};
}

}  // namespace

std::optional<Violation> first_violation(const Model& model, const Trace& trace, const logic::Monitor& monitor,
                                         const Budget& budget) {
  if (monitor.start().violated) return violation_at(model, trace, 0, {{logic::constant(true), monitor.start()}});
  logic::Monitor::State state = monitor.start().waiting;
  Pool result;
  Pool context;
  for (Step step = 0; step < trace.length(); ++step) {
    budget.poll({"steps monitored", step, trace.length()});
    trace.load(step, result, context);
    std::vector<logic::Monitor::Box> failed;
    for (const std::uint32_t box : monitor.advance(state, StepView(model, result, context).valuation())) {
      failed.push_back(monitor.boxes()[box]);
    }
    if (!failed.empty()) return violation_at(model, trace, step, failed);
  }
  return std::nullopt;
}

std::vector<Mark> deciding_marks(const Model& model, const Trace& trace, Step step,
                                 const logic::Formula& assertion) {
  Marker marker(model, trace, step);
  marker.mark_deciding(assertion);
  return marker.finish();
}

Watch watch_only_run(const Model& model, const logic::Monitor& monitor, Step most_steps, const Budget& budget) {
  logic::Monitor::State state = monitor.start().waiting;
  const auto violates = [&](Step /*step*/, const Pool& result, const Pool& context) {
    return !monitor.advance(state, StepView(model, result, context).valuation()).empty();
  };
  // The history is kept only on a second run, so that a property that holds costs no memory.
  RunOptions options{.steps = most_steps,
                     .keeps_history = false,
                     .stops_at_state = [&](Step /*step*/, const Pool& /*result*/) { return state.empty(); },
                     .memory_of_tests = [&] { return state; }};
  bool violated = monitor.start().violated;
  options.stops_after_step = [&](Step step, const Pool& result, const Pool& context) {
    return violated = violates(step, result, context);
  };
  if (violated) options.steps = 0;
  const Simulator start(model);
  Run run = rs::run(start, options, budget);
  if (violated) {
    return {Verdict::Fails, rs::run(start, {.steps = run.steps}, budget).trace};
  }
  const bool would_violate = run.ending == Ending::Stopped && violates(0, run.last.result, empty_pool(model));
  return {.verdict = run.ending == Ending::Bound ? Verdict::Unknown : Verdict::Holds,
          .trace = std::move(run.trace),
          .repeats = run.ending == Ending::Repeats,
          .last_state_would_violate = would_violate};
}

}  // namespace microtome::rs
