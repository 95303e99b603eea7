// `run` for many runs at once: how often each node is on, against time.
#include <cmath>

#include "boolean/commands/network_options.hpp"
#include "boolean/commands/reports/time_course.hpp"
#include "support/statistics.hpp"

namespace microtome::boolean {
namespace {

struct CourseRequest {
  std::optional<std::uint64_t> runs;
  std::optional<double> time;
  std::optional<std::uint64_t> points;
  std::vector<std::string> readouts;
  rs::RunChoices choices;
  NetworkOptions network;
};

OptionTable course_options(CourseRequest& request) {
  return OptionTable{
             {"runs",
              &request.runs,
              "N",
              "Report how often each node is on in N runs (default 1,000, or as a MaBoSS file says)",
              {.least = 1, .most = 1'000'000'000'000}},
             {"time", &request.time, "T",
              "Under asynchronous update, simulate up to this time (default 100, or as a MaBoSS file says)"},
             {"points",
              &request.points,
              "N",
              "Report at N evenly spaced times (default 11; 101 for a page)",
              {.least = 1, .most = 100'000}},
             readouts_option(request.readouts),
         } +
         options_of(request.choices) + options_of(request.network);
}

std::vector<double> times_of(const CourseRequest& request, const Kinetics* kinetics, const Context& context) {
  constexpr double most_ticks = 1000;
  const double end = request.time.value_or(kinetics != nullptr ? kinetics->max_time : 100);
  std::size_t points = context.expects(Form::Html) ? 101 : 11;
  if (kinetics != nullptr && !request.time)
    points = 1 + static_cast<std::size_t>(std::min(std::round(end / kinetics->time_tick), most_ticks));
  return even_times(end, request.points.value_or(points));
}

void run_asynchronously(const CourseRequest& request, CourseReport& report, Context& context) {
  if (request.choices.steps)
    throw InputError("asynchronous runs take time, and not steps", "give " OPTION("time"));
  LoadedNetwork loaded = load_network(request.network, context, InitGives::Start);
  const Kinetics* kinetics = kinetics_of(loaded.model);
  if (!loaded.start && kinetics == nullptr && !loaded.model.initial.empty())
    loaded.start = initial_state_of(loaded.model, loaded.network.size());
  const Starts starts = starts_of(loaded, context);
  if (kinetics == nullptr) context.setting().lines.emplace_back("Every rate is 1.");
  report.readouts = read_readouts(request.readouts, loaded);
  report.shows_all = request.readouts.empty() && (kinetics == nullptr || kinetics->outputs.empty());
  Simulator simulator(loaded.network, kinetics, context.budget());
  simulator.prepare(starts);
  context.flush_warnings();
  report.course = asynchronous_course(
      simulator, times_of(request, kinetics, context), report.readouts,
      {request.runs.value_or(kinetics != nullptr ? kinetics->sample_count : 1000), request.choices.seed},
      context.budget());
  report.model = std::move(loaded.model);
}

void run_synchronously(const CourseRequest& request, CourseReport& report, Context& context) {
  for (const char* id : {"time", "points"}) context.warn_unused(id, "synchronous runs are reported at every step");
  LoadedNetwork loaded{rs::load_model(request.network.model, context, {.lowering = rs::LargeRules::Keep})};
  const rs::Model& model = loaded.model;
  std::optional<Starts> starts;
  if (model.network && request.network.model.init.empty() &&
      (model.initial.empty() || kinetics_of(model) != nullptr) && !request.network.model.context) {
    loaded.network = network_of(model, context.budget());
    starts = starts_of(loaded, context);
    const Space first = initial_state_of(model, model.entity_count());
    for (const Node input : loaded.network.open_inputs()) {
      if (request.network.model.inputs == rs::Inputs::Init) starts->space[input] = first[input];
    }
  } else if (!model.contexts.has_choices()) {
    context.warn("the context has no choices to make, so all runs are the same");
  }
  if (!request.readouts.empty()) report.readouts = read_readouts(request.readouts, loaded);
  report.shows_all = request.readouts.empty();
  report.counts_steps = true;
  context.flush_warnings();
  report.course = synchronous_course(model, starts ? &*starts : nullptr, request.choices.steps_for(model),
                                     report.readouts, {*request.runs, request.choices.seed}, context.budget());
  report.model = std::move(loaded.model);
}

Result simulate(const CourseRequest& request, Context& context) {
  const auto report = std::make_shared<CourseReport>();
  if (update_asked(context.request(), context.file()) == Update::Asynchronous) {
    run_asynchronously(request, *report, context);
  } else {
    run_synchronously(request, *report, context);
  }
  return {.report = report, .limit = report->course.limit};
}

}  // namespace

Command run_command() {
  return {.name = "run",
          .kind = rs::model_kind,
          .selector = "runs",
          .is_selected =
              [](const Request& request, const command::ModelFile& file) {
                return request.options.contains("runs") || update_asked(request, file) == Update::Asynchronous;
              },
          .chosen_by = OPTION("runs") " or asynchronous update",
          .summary = "Simulate many runs, and report how often each node is on",
          .example = "examples/cell-fate.bnd --runs 2000",
          .offers = {"csv", "html"},
          .new_request = command::requests(course_options, simulate)};
}

}  // namespace microtome::boolean
