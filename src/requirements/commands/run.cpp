// `run` and `why`, which tell of one run.
#include "logic/sentences.hpp"
#include "requirements/commands/commands.hpp"
#include "requirements/commands/reports/story.hpp"
#include "requirements/formats/phrases.hpp"
#include "requirements/formats/reader.hpp"
#include "requirements/model/words.hpp"
#include "support/text.hpp"

namespace microtome::requirements {
namespace {

struct RunRequest {
  std::vector<std::string> facts;
  std::optional<std::string> context;
  std::optional<std::uint64_t> steps;
  std::uint64_t seed = 1;
};

OptionTable run_options(RunRequest& request) {
  return {{"context",
           &request.context,
           "FILE",
           "A table of the inputs, with a row for each step",
           {.setting = "Inputs"}},
          {"steps",
           &request.steps,
           "N",
           "Take N steps (default: as many as the table has, or 20)",
           {.most = 1'000'000}},
          command::seed_option(request.seed)};
}

OptionTable why_options(RunRequest& request) {
  return OptionTable{
             {"facts", &request.facts, "FACT", "A statement, such as 'the gate is open'", {.is_operand = true}}} +
         run_options(request);
}

Run requested_run(const RunRequest& request, Model& model, Context& context) {
  constexpr std::size_t usual_steps = 20;
  const Schedule schedule = request.context ? read_schedule(context.read(*request.context), model) : Schedule();
  Run run = simulate(model, schedule, request.steps.value_or(schedule.empty() ? usual_steps : schedule.size() - 1),
                     request.seed, context.budget());
  if (run.made_choices) {
    context.setting().lines.push_back(fmt::format(
        "What the requirements leave open is drawn at random, with " OPTION("seed") " {}.", request.seed));
  } else {
    context.warn_unused("seed", "this run has no choices to make");
  }
  return run;
}

Result run_requirements(const RunRequest& request, Context& context) {
  const auto report = std::make_shared<StoryReport>();
  report->model = load_model(context);
  report->run = requested_run(request, report->model, context);
  return {report};
}

Result explain_fact(const RunRequest& request, Context& context) {
  if (request.facts.empty()) throw InputError("say what to explain", "as in: 'the gate is open'");
  const auto report = std::make_shared<StoryReport>();
  Model& model = report->model = load_model(context);
  // The shell splits a fact that has no quotes around it into words.
  const Source text("FACT", join(request.facts, " "));
  const logic::Formula fact = read_facts(text, model);
  const bool has_own_run = request.context || request.steps || context.is_given("seed");
  if (has_own_run) {
    report->run = requested_run(request, model, context);
  } else {
    CheckResult never =
        check(model, {.formula = logic::on_paths(logic::Op::ForAll, logic::Op::Globally, logic::negation(fact))},
              context.budget());
    if (!never.limit.empty()) throw LimitReached(never.limit);
    if (!never.run) {
      report->headline = fmt::format("In no state that can be reached is it so that {}.", text.text());
      return {report, Status::Violated};
    }
    report->run = std::move(*never.run);
  }
  const std::vector<State>& states = report->run.states;
  const auto step = static_cast<std::size_t>(
      std::ranges::find_if(states, [&](const State& state) { return holds_in(model, fact, state); }) -
      states.begin());
  if (step == states.size())
    text.fail({0, text.text().size()}, "this is so at no step of the run",
              "without " OPTION("context") ", " OPTION("steps") " and " OPTION(
                  "seed") ", a shortest run to it is sought");
  report->headline = fmt::format("At step {} of {} {}.", step, has_own_run ? "this run" : "a shortest run,",
                                 facts_text(model, deciding_comparisons(model, fact, states[step]), states[step]));
  report->causes = causes_of(model, states, step, fact);
  report->run.states.resize(step + 1);
  return {report};
}

}  // namespace

Command run_command() {
  return {.name = "run",
          .kind = model_kind,
          .summary = "Tell a run step by step",
          .example = "examples/requirements/gate.req --steps 8",
          .offers = {"csv", "html"},
          .new_request = command::requests(run_options, run_requirements)};
}

Command why_command() {
  return {.name = "why",
          .kind = model_kind,
          .summary = "Say which requirements and inputs bring a fact about",
          .example = "examples/requirements/gate.req 'the gate is open'",
          .offers = {"html"},
          .new_request = command::requests(why_options, explain_fact)};
}

}  // namespace microtome::requirements
