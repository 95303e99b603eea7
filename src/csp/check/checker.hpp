#pragma once

#include "csp/check/engine_choice.hpp"
#include "csp/check/event_formula.hpp"

namespace microtome::csp {

enum class Verdict { Holds, Fails, Unknown };

struct Result {
  std::string name;
  /// 0 for a property that is not in the script.
  std::size_t line = 0;
  Verdict verdict = Verdict::Unknown;
  /// For Unknown, the limit that was reached.
  std::string reason;
  /// Nothing if no search was needed.
  std::optional<Engine> engine;
  /// How many states the search met, as a decimal number.
  std::string states;
  /// Why the property fails. Under `not`, that is why the assertion holds.
  std::optional<Witness> witness;
};

/// Decides properties of processes, which are states that `Evaluator::process` made.
/// A limit gives the verdict Unknown, and a mistake in the script throws InputError.
class Checker {
 public:
  explicit Checker(Evaluator& evaluator, Engine engine = Engine::Auto) : semantics_(evaluator), engine_(engine) {}

  Result check(const Assertion& assertion);
  Result refines(Value specification, Value implementation, SemanticModel model);
  Result satisfies(Value process, const EventFormula& formula);

  Semantics& semantics() { return semantics_; }

 private:
  Result decide(const Assertion& assertion);
  Result deterministic(Value process, SemanticModel model);
  Result has_trace(Value process, const std::vector<Event>& trace, SemanticModel model);
  /// `make` is called anew whenever a network has grown. `confirm` checks the specification's side of a violation.
  Result search(Network& network, const std::function<Specification()>& make, Engine engine,
                const std::function<void(const Violation&)>& confirm = {});

  Semantics semantics_;
  Engine engine_;
};

/// The states of the textbook semantics that `trace` can lead to.
std::vector<Value> states_after(Semantics& semantics, Value process, ValueSpan trace);

}  // namespace microtome::csp
