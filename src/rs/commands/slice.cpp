#include "rs/commands/commands.hpp"
#include "rs/commands/explaining.hpp"
#include "rs/explain/backward.hpp"
#include "rs/explain/forward.hpp"

namespace microtome::rs {
namespace {

struct SliceRequest {
  std::vector<std::string> mark;
  std::optional<std::string> forward;
  std::optional<Step> from;
  ExplainOptions explain;
  ModelOptions model;
};

OptionTable slice_options(SliceRequest& request) {
  return OptionTable{
             {"mark", &request.mark, "a,b", "The entities to slice back from", {.excludes = {"monitor"}}},
             {"forward",
              &request.forward,
              "[FACT]",
              "Follow what a or '!a' went on to affect; with " OPTION("mark") ", only the paths between the two",
              {.excludes = {"monitor"}}},
             {"from",
              &request.from,
              "N",
              "The step of the " OPTION("forward") " fact (default: the first at which it holds)",
              {.needs = {"forward"}}},
         } +
         options_of(request.explain) + options_of(request.model);
}

/// The facts as marks on the available entities of the given step, or of the first step that has them.
std::vector<Mark> sources_in(const Model& model, const Trace& trace, const std::vector<Fact>& facts,
                             std::optional<Step> from) {
  for (Step step = from.value_or(0); step <= std::min(from.value_or(UINT64_MAX), trace.length()); ++step) {
    const Pool available = united(trace.result(step), trace.context(step));
    if (std::ranges::all_of(facts, [&](const Fact& fact) { return fact.holds_in(available); })) {
      return marks_at(model, trace, step, facts);
    }
  }
  throw InputError(from ? fmt::format("the fact to follow does not hold at step {}", *from)
                        : std::string("the fact to follow never holds"),
                   fmt::format("the run has steps 0 to {}; 'microtome run' shows them", trace.length()));
}

/// Everything that some facts went on to affect. If the request has no "from", its "at" names their step, and
/// otherwise the last step to follow them to.
Explanation effects_of(const std::vector<Fact>& facts, const SliceRequest& request, ExplanationReport& report,
                       Context& context) {
  const Model& model = report.model;
  const ExplainOptions& options = request.explain;
  const std::optional<Step> from = request.from ? request.from : options.at;
  const Step steps =
      request.from && options.at ? *options.at : options.run.steps_for(model, from.value_or(0) + endless_run);
  Run whole = run(model, {.steps = steps, .seed = options.run.seed}, context.budget());
  if (whole.made_choices) report.style.occasion = chance_note(options.run.seed);
  report.trace = std::move(whole.trace);
  return slice_forward(model, report.trace, sources_in(model, report.trace, facts, from), report.trace.length(),
                       context.budget());
}

/// Only the paths from some facts to the marked ones.
Explanation paths_to(const std::vector<Fact>& marked, const std::vector<Fact>& facts, const SliceRequest& request,
                     ExplanationReport& report, Context& context) {
  const Model& model = report.model;
  const std::vector<Mark> marks = find_facts(marked, request.explain, report, context);
  const Step last = marks.empty() ? report.trace.length() : marks[0].step;
  const Explanation forward = slice_forward(
      model, report.trace, sources_in(model, report.trace, facts, request.from), last, context.budget());
  return paths_between(model, report.trace, forward, marks, context.budget());
}

Result slice_run(const SliceRequest& request, Context& context) {
  const auto report = std::make_shared<ExplanationReport>();
  const Model& model = report->model = load_model(request.model, context);
  warn_of_unused_seed(model, context);
  std::optional<Source> mark = command::option_list("mark", request.mark);

  if (request.forward) {
    // Without a fact of its own, the option follows the marks forwards.
    const std::optional<Source> source = request.forward->empty()
                                             ? std::exchange(mark, std::nullopt)
                                             : command::option_text("forward", *request.forward);
    if (!source)
      throw InputError("say what to follow", "as in: " OPTION("forward") " lactose " OPTION("from") " 2");
    const std::vector<Fact> facts = read_facts(model, *source);
    report->explanation = mark ? paths_to(read_facts(model, *mark), facts, request, *report, context)
                               : effects_of(facts, request, *report, context);
    return explained(report, request.explain, Status::Done, context);
  }

  if (!mark && !request.explain.monitor)
    throw InputError("say what to slice", "as in: " OPTION("mark") " a, or " OPTION(
                                              "monitor") " 'never a', or " OPTION("forward") " a");
  const std::variant<std::vector<Mark>, Result> found =
      mark ? find_facts(read_facts(model, *mark), request.explain, *report, context)
           : find_violation(request.explain, *report, context);
  if (const auto* unviolated = std::get_if<Result>(&found)) return *unviolated;
  report->explanation = slice_back(model, report->trace, std::get<std::vector<Mark>>(found), context.budget());
  return explained(report, request.explain, mark ? Status::Done : Status::Violated, context);
}

}  // namespace

Command slice_command() {
  return {.name = "slice",
          .kind = model_kind,
          .summary = "Cut a run down to the reactions and inputs behind a result",
          .example = "examples/lac-operon.rxs --mark lacZ",
          .offers = {"csv", "html", "dot", "svg"},
          .new_request = command::requests(slice_options, slice_run)};
}

}  // namespace microtome::rs
