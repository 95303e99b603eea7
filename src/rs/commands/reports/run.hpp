#pragma once

#include "output/report.hpp"
#include "rs/explain/explanation.hpp"
#include "rs/sim/run.hpp"

namespace microtome::rs {

struct RunStyle {
  bool last_only = false;
  /// Whether to show each step's R, I and P.
  bool labels = false;
  /// Whether the JSON gives a reason for every entity at every step, as the page needs.
  bool whole = false;
  /// Whether the text is brsim's: the results from step 1 on, a line each.
  bool result_lines = false;
  std::uint64_t seed = 1;
  /// If there are any, the text and the table show only these of each result. They are sorted.
  std::vector<EntityId> readouts;
};

struct RunReport final : Report {
  Model model;
  Run run;
  RunStyle style;
  /// Only if a graph is wanted.
  std::optional<Explanation> causal_graph;

  std::string_view view() const override { return "run"; }
  void write_text(Terminal& out) const override;
  void write_json(JsonWriter& json) const override;
  void write_page_json(JsonWriter& json) const override;
  void write_csv(const Destination& to) const override;
  void write_dot(const Destination& to) const override;
  bool is_document(Form form) const override { return form == Form::Text && style.result_lines; }
};

/// "step", "result", "context" and "fired", into the open object.
void write_step_members(JsonWriter& json, const Model& model, const StepRecord& record);
/// The array of {step, result, context, fired} for states 0 to `last`.
void write_trace_json(JsonWriter& json, const Model& model, const Trace& trace, Step last, bool labels = false);
/// The same for people. A step that repeats the one before it is folded.
void write_trace_text(Terminal& out, const Model& model, const Trace& trace, const RunStyle& style = {});
/// A row for each step. The context has a column for each entity that the model's can supply, and for
/// `also_supplied`.
void write_run_csv(const Destination& to, const Model& model, const Run& run, const RunStyle& style,
                   std::span<const EntityId> also_supplied = {});

}  // namespace microtome::rs
