#pragma once

#include "csp/check/witness.hpp"
#include "logic/formula.hpp"

namespace microtome::csp {

/// An LTL formula over events. An atom holds of each event that starts as it does, so a channel stands for all of
/// its.
struct EventFormula {
  logic::Formula formula;
  std::vector<Value> atoms;

  /// On `tau`, which stands for "no event", every atom is false.
  bool atom_holds(const Values& values, logic::AtomId atom, Event event) const;
};

EventFormula parse_event_formula(Evaluator& evaluator, const Source& source, Span part);

/// If the formula only says that certain events never happen: those among the network's.
std::optional<std::vector<Event>> forbidden_events(const Network& network, const EventFormula& formula);

struct LtlOutcome {
  std::optional<Witness> witness;
  std::uint64_t states = 0;
};

/// The formula sees visible events. A run that deadlocks, terminates or diverges goes on for ever with no event.
LtlOutcome check_event_formula(Network& network, const EventFormula& formula);

}  // namespace microtome::csp
