#include "crn/commands/network_options.hpp"
#include "crn/commands/reports/ensemble.hpp"

namespace microtome::crn {
namespace {

struct RunRequest {
  double time = 100;
  std::optional<std::uint64_t> points;
  std::uint64_t runs = 1;
  std::optional<std::string> init;
  KineticOptions kinetics;
  std::uint64_t max_firings = default_most_firings;
  std::uint64_t seed = 1;
};

OptionTable run_options(RunRequest& request) {
  return OptionTable{
             {"time", &request.time, "T", "Simulate up to this time"},
             {"points",
              &request.points,
              "N",
              "Report at N evenly spaced times, from 0 on (default 11; 201 with " OPTION("html") ")",
              {.least = 1, .most = 10'000'000}},
             {"runs",
              &request.runs,
              "N",
              "Report the mean and standard deviation of N runs",
              {.least = 1, .most = most_runs}},
             init_option(request.init),
             {"max-firings", &request.max_firings, "N", "Give up on a run after N firings", {.least = 1}},
             command::seed_option(request.seed),
         } +
         options_of(request.kinetics);
}

Result run_network(const RunRequest& request, Context& context) {
  const Network network = load_network(request.init, request.kinetics, context);
  const std::uint64_t points = request.points.value_or(context.expects(Form::Html) ? 201 : 11);
  const auto report = std::make_shared<EnsembleReport>();
  const Ensemble& ensemble = report->ensemble = run_ensemble(network,
                                                             {.times = even_times(request.time, points),
                                                              .runs = request.runs,
                                                              .seed = request.seed,
                                                              .most_firings = request.max_firings},
                                                             context.budget());
  const bool empty = std::ranges::all_of(network.species, [](const Species& one) { return one.initial == 0; });
  if (empty && network.events.empty() && ensemble.firings == 0 && ensemble.settled == ensemble.runs)
    context.warn("nothing happens, since every count starts at 0", "give counts with " OPTION("init") " A=10,B=5");
  return {report};
}

}  // namespace

Command run_command() {
  return {.name = "run",
          .kind = network_kind,
          .summary = "Simulate a model",
          .example = "examples/crn/majority.crn --time 0.1 --runs 1000",
          .offers = {"csv", "html"},
          .new_request = command::requests(run_options, run_network)};
}

}  // namespace microtome::crn
