#pragma once

#include "csp/check/engine_choice.hpp"
#include "csp/check/event_formula.hpp"
#include "engine/property_result.hpp"

namespace microtome::csp {

struct AssertionResult : engine::PropertyResult {
  /// Why the property fails. Under `not`, that is why the assertion holds.
  std::optional<Witness> witness;
};

/// Decides properties of processes, which are states that `Evaluator::process` made.
/// A limit gives the verdict Unknown, and a mistake in the script throws InputError.
class Checker {
 public:
  explicit Checker(Evaluator& evaluator, Engine engine = Engine::Auto) : semantics_(evaluator), engine_(engine) {}

  AssertionResult check(const Assertion& assertion);
  AssertionResult refines(Value specification, Value implementation, SemanticModel model);
  AssertionResult satisfies(Value process, const EventFormula& formula);

  Semantics& semantics() { return semantics_; }

 private:
  AssertionResult decide(const Assertion& assertion);
  AssertionResult deterministic(Value process, SemanticModel model);
  AssertionResult has_trace(Value process, const std::vector<Event>& trace, SemanticModel model);
  /// `make` is called anew whenever a network has grown. `confirm` checks the specification's side of a violation.
  AssertionResult search(Network& network, const std::function<Specification()>& make, Engine engine,
                         const std::function<void(const Violation&)>& confirm = {});

  Semantics semantics_;
  Engine engine_;
};

/// The states of the textbook semantics that `trace` can lead to.
std::vector<Value> states_after(Semantics& semantics, Value process, ValueSpan trace);

}  // namespace microtome::csp
