#include "csp/check/checker.hpp"

#include "engine/explicit/digraph.hpp"
#include "support/sorted.hpp"

namespace microtome::csp {
namespace {

template <class Decide>
AssertionResult within_limits(Decide&& decide) {
  try {
    return decide();
  } catch (const LimitReached& limit) {
    return {{.limit = limit.what()}};
  } catch (const std::bad_alloc&) {
    return {{.limit = "the machine ran out of memory"}};
  }
}

std::vector<Event> initials(Semantics& semantics, Value state) {
  std::vector<Event> events;
  for (const Transition& step : semantics.transitions(state)) events.push_back(step.event);
  sort_unique(events);
  return events;
}

/// `states` are in order, and closed under hidden steps.
bool can_diverge(Semantics& semantics, const std::vector<Value>& states) {
  engine::Digraph hidden;
  for (const Value state : states) {
    for (const Transition& step : semantics.transitions(state)) {
      if (step.event == tau)
        hidden.targets.push_back(std::ranges::lower_bound(states, step.target) - states.begin());
    }
    hidden.end_node();
  }
  const std::vector<bool> cyclic = engine::strong_components(hidden).cyclic;
  return std::find(cyclic.begin(), cyclic.end(), true) != cyclic.end();
}

/// Follows a violation through the specification's own terms, which shares nothing with normalisation.
void confirm_not_allowed(Network& network, Value specification, SemanticModel model, const Violation& violation) {
  Semantics& semantics = network.semantics();
  std::vector<Value> states = semantics.closure({specification});
  const auto require_convergence = [&] {
    ensure(model != SemanticModel::FailuresDivergences || !can_diverge(semantics, states),
           "the specification has not diverged");
  };
  for (const Event event : trace_of(network, violation.run)) {
    require_convergence();
    states = semantics.after(states, event);
  }
  require_convergence();
  ensure(states.empty() == (violation.kind == Violation::Kind::Event),
         "the specification has the trace unless its last event is at fault");
  if (violation.kind != Violation::Kind::Refusal) return;
  const std::vector<Event> offered = initials(semantics, replay(network, violation.run));
  for (const Value state : states)
    ensure(!std::ranges::includes(offered, initials(semantics, state)), "the specification cannot refuse as much");
}

}  // namespace

std::vector<Value> states_after(Semantics& semantics, Value process, ValueSpan trace) {
  std::vector<Value> states = semantics.closure({process});
  for (const Event event : trace) states = semantics.after(states, event);
  return states;
}

AssertionResult Checker::search(Network& network, const std::function<Specification()>& make, Engine engine,
                                const std::function<void(const Violation&)>& confirm) {
  return with_growth([&] {
    Specification specification = make();
    SearchOutcome outcome;
    std::unique_ptr<ExplicitSearch> paused;
    const auto explicitly = [&](std::uint64_t most_work) {
      // The search is held here during its turn, so that a limit frees its memory for saturation.
      auto search = paused ? std::move(paused) : std::make_unique<ExplicitSearch>(network, specification);
      std::optional<SearchOutcome> found = search->advance(most_work);
      if (found) {
        outcome = std::move(*found);
      } else {
        paused = std::move(search);
      }
      return found.has_value();
    };
    AssertionResult result;
    result.engine = run_engines(engine, network, explicitly, [&](std::uint64_t most_work) {
      outcome = search_by_saturation(network, specification, most_work);
    });
    paused.reset();
    result.states = outcome.states;
    result.verdict = outcome.violation ? Verdict::Fails : Verdict::Holds;
    if (outcome.violation) {
      result.witness = explain(network, specification, *outcome.violation);
      if (confirm) confirm(*outcome.violation);
    }
    return result;
  });
}

AssertionResult Checker::refines(Value specification, Value implementation, SemanticModel model) {
  return within_limits([&] {
    Network wanted(semantics_, specification);
    Network network(semantics_, implementation);
    return search(
        network, [&] { return Specification::normal_form(wanted, model); }, engine_,
        [&](const Violation& violation) { confirm_not_allowed(network, specification, model, violation); });
  });
}

AssertionResult Checker::deterministic(Value process, SemanticModel model) {
  Network network(semantics_, process);
  const auto confirm = [&](const Violation& violation) {
    if (violation.kind != Violation::Kind::Refusal) return;
    const std::vector<Event> offered = initials(semantics_, replay(network, violation.run));
    const auto offers_more = [&](Value state) {
      return std::ranges::any_of(initials(semantics_, state), [&](Event event) {
        return event != tau && !std::ranges::binary_search(offered, event);
      });
    };
    ensure(std::ranges::any_of(states_after(semantics_, process, trace_of(network, violation.run)), offers_more),
           "a refused event is also possible");
  };
  // The specification is as large as the process, so saturation has nothing to gain.
  AssertionResult result = search(
      network, [&] { return Specification::determinism(network, model); },
      engine_ == Engine::Auto ? Engine::Explicit : engine_, confirm);
  if (result.witness && result.witness->kind == Witness::Kind::Refusal)
    result.witness->kind = Witness::Kind::Nondeterminism;
  return result;
}

AssertionResult Checker::has_trace(Value process, const std::vector<Event>& trace, SemanticModel model) {
  Network network(semantics_, process);
  if (model != SemanticModel::Traces) {
    AssertionResult result = search(network, [&] { return Specification::offering(trace, model); }, engine_);
    if (result.verdict == Verdict::Fails) return result;
  }
  const auto attempt = [&](std::size_t length) {
    if (length == 0) return AssertionResult{.witness = Witness{.components = network.component_names()}};
    return search(
        network,
        [&] {
          return Specification::avoiding({trace.begin(), trace.begin() + static_cast<std::ptrdiff_t>(length)});
        },
        engine_);
  };
  AssertionResult result = attempt(trace.size());
  if (result.witness) return {{.verdict = Verdict::Holds, .engine = result.engine, .states = result.states}};

  std::size_t possible = 0;
  for (std::size_t impossible = trace.size(); impossible - possible > 1;) {
    const std::size_t middle = (possible + impossible) / 2;
    (attempt(middle).witness ? possible : impossible) = middle;
  }
  result.verdict = Verdict::Fails;
  result.witness = attempt(possible).witness;
  result.witness->kind = Witness::Kind::ImpossibleEvent;
  result.witness->refused = {semantics_.evaluator().text(trace[possible])};
  return result;
}

AssertionResult Checker::satisfies(Value process, const EventFormula& formula) {
  return within_limits([&] {
    Network network(semantics_, process);
    if (forbidden_events(network, formula)) {
      return search(
          network, [&] { return Specification::forbidding(*forbidden_events(network, formula)); }, engine_);
    }
    if (engine_ == Engine::Saturation) {
      return AssertionResult{
          {.limit = "saturation decides only formulas that forbid events, such as G !a; use " OPTION(
               "engine") " explicit"}};
    }
    LtlOutcome outcome = with_growth([&] { return check_event_formula(network, formula); });
    return AssertionResult{{.verdict = verdict_of(!outcome.witness),
                            .engine = Engine::Explicit,
                            .states = std::to_string(outcome.states)},
                           std::move(outcome.witness)};
  });
}

AssertionResult Checker::decide(const Assertion& assertion) {
  Evaluator& evaluator = semantics_.evaluator();
  evaluator.budget().check();
  if (assertion.kind == Assertion::Kind::Boolean)
    return {{.verdict = verdict_of(evaluator.truth(*assertion.subject))}};
  const Value process = evaluator.process(*assertion.subject);
  switch (assertion.kind) {
    case Assertion::Kind::Refinement:
      return refines(evaluator.process(*assertion.claim), process, assertion.model);
    case Assertion::Kind::Deterministic: return deterministic(process, assertion.model);
    case Assertion::Kind::HasTrace: return has_trace(process, evaluator.trace(*assertion.claim), assertion.model);
    case Assertion::Kind::Ltl: {
      const Place& quoted = assertion.claim->place;
      return satisfies(process, parse_event_formula(evaluator, *quoted.source,
                                                    {quoted.span.offset + 1, quoted.span.length - 2}));
    }
    default: break;
  }
  Network network(semantics_, process);
  const bool about_deadlock = assertion.kind == Assertion::Kind::DeadlockFree;
  return search(
      network,
      [&] {
        return about_deadlock ? Specification::deadlock_freedom(assertion.model)
                              : Specification::divergence_freedom();
      },
      engine_);
}

AssertionResult Checker::check(const Assertion& assertion) {
  AssertionResult result = within_limits([&] {
    try {
      return decide(assertion);
    } catch (const Fault& fault) {
      assertion.place.fail(fault.what());
    }
  });
  result.name = assertion.text;
  result.line = assertion.place.line();
  if (assertion.negated) result.verdict = opposite(result.verdict);
  return result;
}

}  // namespace microtome::csp
