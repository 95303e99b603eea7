#include "command/async.hpp"
#include "crn/commands/network_options.hpp"
#include "crn/lowering/species_counts.hpp"

namespace microtome::crn {
namespace {

command::Exit count_network_states(command::Invocation& invocation) {
  SpeciesCounts model(load_network(invocation));
  return command::count_async_states(invocation, model);
}

const command::Registration states_crn({
    .name = "states",
    .kind = command::ModelKind::StochasticNetwork,
    .summary = "Count or draw the reachable states",
    .example = "examples/crn/hailstone.crn --init X1=10",
    .options = {network_option::init, network_option::mass_action, option::html, option::dot, option::svg},
    .run = count_network_states,
});

}  // namespace
}  // namespace microtome::crn
