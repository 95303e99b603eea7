#include "crn/commands/network_options.hpp"
#include "crn/commands/reports/ensemble.hpp"
#include "crn/sim/deterministic.hpp"
#include "support/suggest.hpp"
#include "support/text.hpp"

namespace microtome::crn {
namespace {

struct RunRequest {
  std::optional<std::uint64_t> points;
  std::uint64_t runs = 1;
  EnsemblePart show = EnsemblePart::Mean;
  std::vector<std::string> readouts;
  bool ode = false;
  bool concentrations = false;
  double tolerance = SolverOptions().tolerance;
  SimulationOptions simulation;
};

OptionTable run_options(RunRequest& request) {
  using enum EnsemblePart;
  return OptionTable{
             {"points",
              &request.points,
              "N",
              "Report at N evenly spaced times, from 0 on (default 11; 201 with " OPTION("html") " or " OPTION(
                  "svg") ")",
              {.least = 1, .most = 10'000'000}},
             {"runs", &request.runs, "N", "Make N runs, and sum them up", {.least = 1, .most = most_runs}},
             {"show",
              command::one_of(
                  request.show,
                  {{"mean", Mean}, {"quantiles", Quantiles}, {"histogram", Histograms}, {"runs", Runs}}),
              "",
              "The mean and standard deviation, quantiles, the counts at the last time, or every run",
              {.excludes = {"ode"}}},
             {"readouts", &request.readouts, "a,b", "Report only these species", {.narrows = true}},
             {"ode", &request.ode, "",
              "Solve the rate equations; with " OPTION("runs") ", set them beside the mean of the runs"},
             {"concentrations",
              &request.concentrations,
              "",
              "Divide each amount by the size of its compartment",
              {.needs = {"ode"}, .excludes = {"runs"}}},
             {"tolerance",
              &request.tolerance,
              "X",
              "The relative error of each step of the solver",
              {.needs = {"ode"}}},
         } +
         options_of(request.simulation);
}

/// How many runs to keep every value of. A page makes do with some, and a table has to have all.
std::uint64_t runs_to_keep(const RunRequest& request, std::uint64_t values_of_a_run, const Context& context) {
  constexpr std::uint64_t most_for_page = 4'000'000;
  constexpr std::uint64_t most_for_table = 200'000'000;
  if (request.show == EnsemblePart::Mean)
    return context.wants(Form::Html) ? std::clamp<std::uint64_t>(most_for_page / values_of_a_run, 1, request.runs)
                                     : 0;
  if (request.runs > most_for_table / values_of_a_run) {
    throw InputError(fmt::format(OPTION("show") " keeps every count of every run, and the limit is {}",
                                 grouped(most_for_table)),
                     "ask for fewer " OPTION("runs") " or " OPTION("points"));
  }
  return request.runs;
}

Ensemble simulate_runs(const RunRequest& request, const std::vector<double>& times, Context& context) {
  const SimulationOptions& options = request.simulation;
  const Network network = load_network(options.init, options.kinetics, context);
  const std::uint64_t values_of_a_run = times.size() * (network.species.size() + network.rules.size());
  Ensemble ensemble = run_ensemble(network,
                                   {.times = times,
                                    .runs = request.runs,
                                    .seed = options.seed,
                                    .most_firings = options.max_firings,
                                    .kept_runs = runs_to_keep(request, values_of_a_run, context)},
                                   context.budget());
  const bool empty = std::ranges::all_of(network.species, [](const Species& one) { return one.initial == 0; });
  if (empty && network.events.empty() && ensemble.firings == 0 && ensemble.settled == ensemble.runs)
    context.warn("nothing happens, since every count starts at 0", "give counts with " OPTION("init") " A=10,B=5");
  return ensemble;
}

Ensemble solve_equations(const RunRequest& request, const std::vector<double>& times, Context& context) {
  if (request.tolerance < 1e-14 || request.tolerance > 0.1)
    throw InputError(OPTION("tolerance") " lies between 1e-14 and 0.1");
  const SimulationOptions& options = request.simulation;
  const RateEquations equations = load_equations(options.init, options.kinetics, context);
  if (!context.is_given("runs")) {
    for (const char* id : {"max-firings", "mass-action"}) context.warn_unused(id, "no stochastic run is made");
    if (equations.variables.events.empty()) context.warn_unused("seed", "no stochastic run is made");
  }
  if (std::ranges::count(equations.outputs, number(1), &RateEquations::Output::size) ==
      std::ssize(equations.outputs))
    context.warn_unused("concentrations", "every compartment has the size 1");
  return solve(equations, {times, request.tolerance, request.concentrations, options.seed}, context.budget());
}

void keep_readouts(const RunRequest& request, Ensemble& ensemble) {
  const std::optional<Source> text = command::option_list("readouts", request.readouts);
  if (!text) return;
  const std::vector<std::string> known = texts_of(ensemble.series, std::mem_fn(&Ensemble::Series::name));
  const std::vector<std::string_view> wanted = split(text->text(), ',');
  for (const std::string_view name : wanted) {
    if (std::ranges::count(known, name) == 0)
      text->fail(text->span_of(name), fmt::format("unknown species '{}'", abbreviate(name)),
                 did_you_mean(name, known));
  }
  std::erase_if(ensemble.series,
                [&](const Ensemble::Series& one) { return std::ranges::count(wanted, one.name) == 0; });
}

Result run_network(const RunRequest& request, Context& context) {
  const bool is_drawn = context.expects(Form::Html) || context.expects(Form::Svg);
  const std::vector<double> times =
      even_times(request.simulation.time, request.points.value_or(is_drawn ? 201 : 11));
  const auto report = std::make_shared<EnsembleReport>();
  report->part = request.show;
  report->are_concentrations = request.concentrations;
  if (request.ode) keep_readouts(request, report->solution.emplace(solve_equations(request, times, context)));
  if (!request.ode || context.is_given("runs")) {
    keep_readouts(request, report->ensemble.emplace(simulate_runs(request, times, context)));
    if (report->ensemble->kept_runs > 0)
      report->distributions = distributions_of(*report->ensemble, context.budget());
  }
  return {report};
}

}  // namespace

Command run_command() {
  return {.name = "run",
          .kind = network_kind,
          .summary = "Simulate a model",
          .example = "examples/crn/majority.crn --time 0.1 --runs 1000",
          .offers = {"csv", "html", "svg"},
          .new_request = command::requests(run_options, run_network)};
}

}  // namespace microtome::crn
