#include "rs/commands/explaining.hpp"

#include "rs/check/monitoring.hpp"
#include "rs/commands/reports/watch.hpp"
#include "rs/formats/option_readers.hpp"
#include "rs/formats/phrases.hpp"
#include "support/text.hpp"

namespace microtome::rs {

OptionTable options_of(ExplainOptions& options) {
  return OptionTable{{"at", &options.at, "N",
                      "The step (default: the first at which the facts hold; for absences, the last)"}} +
         command::also_named("property",
                             {"monitor",
                              &options.monitor,
                              "FORMULA",
                              "Stop where an sHML formula, such as 'never a', or a named property is violated",
                              {.excludes = {"at"}}}) +
         command::also_named("full",
                             {"whole", &options.whole, "", "Show the whole run, with what is kept highlighted"}) +
         OptionTable{depth_option(options.depth)} + options_of(options.run);
}

command::Option depth_option(std::optional<Step>& depth) {
  return {"depth", &depth, "N", "Show only N steps"};
}

std::vector<Fact> read_facts(const Model& model, const Source& text) {
  std::vector<Fact> facts;
  for (const auto& [amount, present] : read_signed_amounts(model, text)) {
    facts.push_back({amount.entity, amount.level, present});
  }
  return facts;
}

logic::Formula read_monitor_option(const std::string& text, Model& model) {
  const auto named = std::ranges::find(model.properties, text, &Property::name);
  if (named == model.properties.end()) return read_monitor(model, command::option_text("monitor", text));
  if (logic::logic_of(named->formula) != logic::Logic::Shml) {
    named->place.fail(fmt::format("'{}' is not sHML, so no monitor can watch it", text),
                      "decide it with 'microtome check'");
  }
  return named->formula;
}

std::string chance_note(std::uint64_t seed) {
  return fmt::format("The context's choices were made at random, with " OPTION("seed") " {}.", seed);
}

std::vector<Mark> find_facts(const std::vector<Fact>& facts, const ExplainOptions& options,
                             ExplanationReport& report, Context& context) {
  context.flush_warnings();
  MarkedRun found =
      run_to_facts(report.model, facts, {options.at, options.run.steps, options.run.seed}, context.budget());
  if (found.is_at_default_bound)
    context.warn(fmt::format("the run could go on, and this speaks only of step {}", found.at),
                 OPTION("at") " chooses the step");
  if (found.made_choices) report.style.occasion = chance_note(options.run.seed);
  report.trace = std::move(found.trace);
  return std::move(found.marks);
}

std::variant<std::vector<Mark>, Result> find_violation(const ExplainOptions& options, ExplanationReport& report,
                                                       Context& context) {
  Model& model = report.model;
  const logic::Formula property = read_monitor_option(*options.monitor, model);
  context.warn_unused("seed", OPTION("monitor") " searches all runs");
  context.flush_warnings();
  const Step steps = options.run.steps_for(model, model.contexts.has_choices() ? UINT64_MAX : endless_search);
  Watch watched = watch(model, property, steps, context.budget());
  if (watched.violation) {
    report.trace = std::move(watched.trace);
    report.style.occasion =
        fmt::format("The monitor '{}' is violated at step {}{}.", *options.monitor, watched.violation->step,
                    watched.searched ? ", on a shortest of the possible runs" : "");
    return std::move(watched.violation->marks);
  }
  if (watched.last_state_would_violate) {
    context.warn(
        "the last state has no step, so no monitor sees it; under an empty context it would violate this one",
        "add an empty context at the end: {} in a process, or '.' on a line");
  }
  const auto unviolated = std::make_shared<UnviolatedReport>();
  unviolated->monitor = *options.monitor;
  unviolated->bound = steps;
  unviolated->watch = std::move(watched);
  if (unviolated->watch.verdict == Verdict::Holds) return Result{unviolated};
  return Result{unviolated, Status::Undecided, "the bound of " + counted(steps, "step") + " was reached"};
}

std::optional<Leads> leads_for_text(const Model& model, const Trace& trace, const Explanation& explanation,
                                    Context& context, std::string& limit) {
  if (explanation.kind != Explanation::Kind::Why || !context.wants(Form::Text)) return std::nullopt;
  try {
    return find_leads(model, trace, explanation, context.budget());
  } catch (const LimitReached& reached) {
    limit = reached.what();
    return std::nullopt;
  }
}

Result explained(const std::shared_ptr<ExplanationReport>& report, const ExplainOptions& options, Status status,
                 Context& context) {
  Result result{report, status};
  report->style.whole = options.whole;
  report->style.depth = options.depth.value_or(UINT64_MAX);
  report->leads = leads_for_text(report->model, report->trace, report->explanation, context, result.limit);
  return result;
}

}  // namespace microtome::rs
