// Slices and explanations, in each form.
#pragma once

#include "output/report.hpp"
#include "rs/explain/explanation.hpp"
#include "rs/explain/leads.hpp"

namespace microtome::rs {

/// The first line of an explanation as a table.
inline constexpr std::string_view explanation_header = "step,entity,present,in\n";

/// An explanation with what it explains. It refers to its parts, which must outlive it.
struct Explained {
  const Model& model;
  const Trace& trace;
  const Explanation& explanation;
  /// Only the text shows these.
  const std::optional<Leads>& leads;
};

struct ExplanationStyle {
  /// A sentence to open with, such as which monitor was violated.
  std::string occasion;
  /// Whether to show the whole run around what is kept.
  bool whole = false;
  /// How many steps to show, counted from the marks, or from the sources of a forward slice.
  Step depth = UINT64_MAX;

  /// The whole run is shown up to this step at least, even if the marks come earlier.
  Step whole_until = 0;
};

struct ExplanationReport final : Report {
  Model model;
  Trace trace;
  Explanation explanation;
  std::optional<Leads> leads;
  ExplanationStyle style;

  std::string_view view() const override { return "explanation"; }
  void write_text(Terminal& out) const override;
  void write_json(JsonWriter& json) const override;
  void write_csv(const Destination& to) const override;
  void write_page_json(JsonWriter& json) const override;
  void write_dot(const Destination& to) const override;
};

void write_explanation_text(Terminal& out, const Explained& explained, const ExplanationStyle& style);
/// Members of the open object: "kind", "at", "marks", "steps", "reasons" and more.
void write_explanation_json(JsonWriter& json, const Explained& explained, const ExplanationStyle& style);
void write_explanation_dot(const Destination& to, const Explained& explained, const ExplanationStyle& style);

/// The member "run": steps `first` to `last` in full, with a reason for each entity's presence or absence.
void write_whole_run_json(JsonWriter& json, const Model& model, const Trace& trace, Step first, Step last);

/// An array of {step, entity, present}.
void write_marks(JsonWriter& json, const Model& model, std::span<const Mark> marks);

/// The first and last step that `style` shows.
std::pair<Step, Step> shown_steps(const Explanation& explanation, const ExplanationStyle& style);
/// The most steps that a page holds, so that a browser still opens it at once.
Step page_depth(const Model& model);

/// "lacZ is present at step 6", for all the marks.
std::string marks_sentence(const Model& model, std::span<const Mark> marks);
/// The same for what an explanation was asked about, which on a loop holds in every round.
std::string headline_of(const Model& model, const Explanation& explanation);
/// "not supplied at steps 0 to 3 and 7".
std::string circumstance(const Model& model, const RootCause& cause);
/// The root causes of an explanation, and the likely mistakes behind it.
void write_leads(Terminal& out, const Explained& explained);

}  // namespace microtome::rs
