// What the commands that explain a run share.
#pragma once

#include "rs/commands/model_options.hpp"
#include "rs/commands/reports/explanation.hpp"

namespace microtome::rs {

struct ExplainOptions {
  std::optional<Step> at;
  std::optional<std::string> monitor;
  bool whole = false;
  std::optional<Step> depth;
  RunChoices run;
};
OptionTable options_of(ExplainOptions& options);
command::Option depth_option(std::optional<Step>& depth);

/// Reads "a, !b, c(3)".
std::vector<Fact> read_facts(const Model& model, const Source& text);
/// Reads an sHML formula, or the name of one of the model's properties.
logic::Formula read_monitor_option(const std::string& text, Model& model);

/// Fills in the report's trace, and returns the facts as marks on it.
std::vector<Mark> find_facts(const std::vector<Fact>& facts, const ExplainOptions& options,
                             ExplanationReport& report, Context& context);
/// The same for the facts that violate the monitor. If nothing does, this gives the result that says so.
std::variant<std::vector<Mark>, Result> find_violation(const ExplainOptions& options, ExplanationReport& report,
                                                       Context& context);
/// The sentence that names the seed of a run that made choices.
std::string chance_note(std::uint64_t seed);

/// The root causes that the text of an explanation opens with. Finding them runs the model again for each, so
/// there are none unless text is wanted. A limit that ends the search is put into `limit`.
std::optional<Leads> leads_for_text(const Model& model, const Trace& trace, const Explanation& explanation,
                                    Context& context, std::string& limit);
/// The result of a report that has its trace and its explanation.
Result explained(const std::shared_ptr<ExplanationReport>& report, const ExplainOptions& options, Status status,
                 Context& context);

}  // namespace microtome::rs
