#include "crn/lowering/species_counts.hpp"
#include "command/async.hpp"
#include "crn/commands/network_options.hpp"

namespace microtome::cli {
namespace {

Exit count_network_states(Invocation& invocation) {
  analysis::SpeciesCounts model(load_network(invocation));
  return count_async_states(invocation, model);
}

const Registration states_crn({
    .name = "states",
    .kind = formats::ModelKind::StochasticNetwork,
    .summary = "Count or draw the reachable states",
    .example = "examples/crn/hailstone.crn --init X1=10",
    .options = {network_option::init, network_option::mass_action, option::html, option::dot, option::svg},
    .run = count_network_states,
});

}  // namespace
}  // namespace microtome::cli
