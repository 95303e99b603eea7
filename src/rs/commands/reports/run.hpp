#pragma once

#include "output/report.hpp"
#include "rs/sim/run.hpp"

namespace microtome::rs {

struct RunStyle {
  bool last_only = false;
  /// Whether to show each step's R, I and P.
  bool labels = false;
  /// Whether the JSON gives a reason for every entity at every step, as the page needs.
  bool whole = false;
  std::uint64_t seed = 1;
};

/// The report refers to its arguments, which must outlive it.
Report run_report(const Model& model, const Run& run, RunStyle style, const Budget& budget);

/// brsim's output: the results from step 1 on, a line each.
void write_result_lines(std::ostream& out, const Model& model, const Run& run, RunStyle style,
                        const Budget& budget);

/// "step", "result", "context" and "fired", into the open object.
void write_step_members(JsonWriter& json, const Model& model, const StepRecord& record);
/// The array of {step, result, context, fired} for states 0 to `last`.
void write_trace_json(JsonWriter& json, const Model& model, const Trace& trace, Step last, const Budget& budget,
                      bool labels = false);
/// The same for people. A step that repeats the one before it is folded.
void write_trace_text(Terminal& out, const Model& model, const Trace& trace, const Budget& budget,
                      bool labels = false);

}  // namespace microtome::rs
