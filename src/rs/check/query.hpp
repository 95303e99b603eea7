// Most properties come down to one question: is there a run like this?
#pragma once

#include <optional>
#include <vector>

#include "logic/monitor.hpp"
#include "rs/model/model.hpp"

namespace microtome::rs {

/// An assertion about one position of a run. Where a run has stopped, its positions have no context and no
/// firings.
struct Condition {
  logic::Formula assertion;
  /// Whether it reads the result alone.
  bool on_state = false;
  /// Whether it is false where the run has stopped.
  bool needs_move = false;
  /// Whether it is false where the run goes on.
  bool needs_stop = false;

  bool operator==(const Condition&) const = default;
};

struct RunQuery {
  std::vector<Condition> conditions;
  /// LTL without negation, whose atom i is `conditions[i]`.
  logic::Formula shape;
  /// The same kind of formula, for what any run is assumed to do.
  std::vector<logic::Formula> assumptions;
  /// In place of a shape: the run violates this monitor, whose box i asks for `conditions[i]`.
  std::optional<logic::Monitor> monitor;
  /// Whether the last position of a finite run is only a state, as in CTL.
  bool ends_in_state = false;
  /// The property's value if there is such a run.
  bool proves = false;

  logic::Formula whole() const;
  /// Whether a finite run can answer it.
  bool is_finite() const;
};

/// The runs that decide a property. There is no such query for CTL that needs a tree of runs, or knowledge.
std::optional<RunQuery> query_for(const Model& model, const logic::Formula& property);
/// The same, but an assertion is read as CTL.
std::optional<RunQuery> ctl_query_for(const Model& model, const logic::Formula& property);
/// The runs that stop in a state where an assertion holds.
RunQuery stopping_query(const logic::Formula& assertion);

}  // namespace microtome::rs
