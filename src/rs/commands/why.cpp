#include "rs/commands/commands.hpp"
#include "rs/commands/explaining.hpp"
#include "rs/explain/backward.hpp"
#include "rs/explain/minimal.hpp"
#include "support/text.hpp"

namespace microtome::rs {
namespace {

struct WhyRequest {
  std::vector<std::string> facts;
  bool minimal = false;
  ExplainOptions explain;
  ModelOptions model;
};

OptionTable why_options(WhyRequest& request) {
  return OptionTable{
             {"facts", &request.facts, "FACT", "An entity, or its absence, as in '!a'", {.is_operand = true}},
             {"minimal", &request.minimal, "", "Find causes from which none can be dropped"},
         } +
         options_of(request.explain) + options_of(request.model);
}

Result explain_facts(const WhyRequest& request, Context& context) {
  const auto report = std::make_shared<ExplanationReport>();
  const Model& model = report->model = load_model(request.model, context);
  warn_of_unused_seed(model, context);
  const bool is_monitored = request.explain.monitor.has_value();
  if (request.facts.empty() != is_monitored)
    throw InputError("give either facts or " OPTION("monitor"),
                     "a fact is an entity, as in lacZ, or its absence, as in '!lacZ'");

  const std::variant<std::vector<Mark>, Result> found =
      is_monitored
          ? find_violation(request.explain, *report, context)
          : find_facts(read_facts(model, Source("FACT", join(request.facts))), request.explain, *report, context);
  if (const auto* unviolated = std::get_if<Result>(&found)) return *unviolated;
  Explanation& why = report->explanation =
      explain(model, report->trace, std::get<std::vector<Mark>>(found), context.budget());
  const Status status = is_monitored ? Status::Violated : Status::Done;
  try {
    if (request.minimal) why.minimal_causes = minimal_causes(model, report->trace, why, context.budget());
  } catch (const LimitReached& limit) {
    // The explanation stands, though some of its causes may be ones that could be dropped.
    context.budget().extend_for_report(true);
    Result partial = explained(report, request.explain, status, context);
    partial.limit = limit.what();
    return partial;
  }
  return explained(report, request.explain, status, context);
}

}  // namespace

Command why_command() {
  return {.name = "why",
          .kind = model_kind,
          .summary = "Explain why an entity is present, or why it is not",
          .example = "examples/lac-operon.rxs '!lacZ' --at 4",
          .offers = {"csv", "html", "dot", "svg"},
          .new_request = command::requests(why_options, explain_facts)};
}

}  // namespace microtome::rs
