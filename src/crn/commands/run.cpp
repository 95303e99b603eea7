#include <algorithm>

#include "crn/commands/network_options.hpp"
#include "crn/commands/reports/ensemble.hpp"
#include "crn/sim/ensemble.hpp"

namespace microtome::crn {
namespace {

constexpr command::Option end_time{"--time", "T", "Simulate up to this time (default 100)"};
constexpr command::Option grid_points{"--points", "N",
                                      "Report at N evenly spaced times, from 0 on (default 11; 201 with --html)"};
constexpr command::Option ensemble_runs{"--runs", "N",
                                        "Report the mean and standard deviation of N runs (default 1)"};

command::Exit run_network(command::Invocation& invocation) {
  const Network network = load_network(invocation);
  const auto points =
      invocation.count(grid_points, 1, 10'000'000).value_or(invocation.has(option::html) ? 201 : 11);
  const EnsembleOptions options{
      .times = even_times(invocation.real(end_time).value_or(100), points),
      .runs = invocation.count(ensemble_runs, 1, most_runs).value_or(1),
      .seed = invocation.seed(),
      .most_firings = invocation.count(network_option::max_firings, 1).value_or(default_most_firings)};
  const Ensemble ensemble = run_ensemble(network, options, invocation.budget());
  const bool empty = std::ranges::all_of(network.species, [](const Species& one) { return one.initial == 0; });
  if (empty && network.events.empty() && ensemble.firings == 0 && ensemble.settled == ensemble.runs) {
    invocation.warn("nothing happens, since every count starts at 0", "give counts with --init A=10,B=5");
  }
  invocation.emit(ensemble_report(ensemble));
  return command::Exit::Done;
}

const command::Registration run_network_command({
    .name = "run",
    .kind = command::ModelKind::StochasticNetwork,
    .summary = "Simulate a model",
    .example = "examples/crn/majority.crn --time 0.1 --runs 1000",
    .options = {end_time, grid_points, ensemble_runs, network_option::init, network_option::mass_action,
                network_option::halved, network_option::max_firings, option::seed, option::csv, option::html},
    .run = run_network,
});

}  // namespace
}  // namespace microtome::crn
