#include <algorithm>

#include "crn/commands/network_options.hpp"
#include "crn/sim/ensemble.hpp"
#include "crn/commands/reports/ensemble.hpp"

namespace microtome::cli {
namespace {

constexpr Option end_time{"--time", "T", "Simulate up to this time (default 100)"};
constexpr Option grid_points{"--points", "N",
                             "Report at N evenly spaced times, from 0 on (default 11; 201 with --html)"};
constexpr Option ensemble_runs{"--runs", "N", "Report the mean and standard deviation of N runs (default 1)"};

Exit run_network(Invocation& invocation) {
  const crn::Network network = load_network(invocation);
  const auto points =
      invocation.count(grid_points, 1, 10'000'000).value_or(invocation.has(option::html) ? 201 : 11);
  const crn::EnsembleOptions options{
      .times = crn::even_times(invocation.real(end_time).value_or(100), points),
      .runs = invocation.count(ensemble_runs, 1, crn::most_runs).value_or(1),
      .seed = invocation.seed(),
      .most_firings = invocation.count(network_option::max_firings, 1).value_or(crn::default_most_firings)};
  const crn::Ensemble ensemble = crn::run_ensemble(network, options, invocation.budget());
  const bool empty =
      std::ranges::all_of(network.species, [](const crn::Species& one) { return one.initial == 0; });
  if (empty && network.events.empty() && ensemble.firings == 0 && ensemble.settled == ensemble.runs) {
    invocation.warn("nothing happens, since every count starts at 0", "give counts with --init A=10,B=5");
  }
  invocation.emit(report::ensemble_report(ensemble));
  return Exit::Done;
}

const Registration run_network_command({
    .name = "run",
    .kind = formats::ModelKind::StochasticNetwork,
    .summary = "Simulate a model",
    .example = "examples/crn/majority.crn --time 0.1 --runs 1000",
    .options = {end_time, grid_points, ensemble_runs, network_option::init, network_option::mass_action,
                network_option::halved, network_option::max_firings, option::seed, option::csv, option::html},
    .run = run_network,
});

}  // namespace
}  // namespace microtome::cli
