#pragma once

#include "command/context.hpp"
#include "crn/model/network.hpp"

namespace microtome::cli {

/// Options of the commands that take a stochastic network.
namespace network_option {
inline constexpr Option init{"--init", "A=10,B=5", "Initial counts, in place of the model's"};
inline constexpr Option mass_action{"--mass-action", "", "Read each SBML law as mass action: k*A*A as k*A*(A-1)"};
inline constexpr Option halved{"--halved", "", "Give 2 A the propensity k*A*(A-1)/2, not k*A*(A-1)"};
inline constexpr Option max_firings{"--max-firings", "N", "Give up on a run after N firings (default 100000000)"};
}  // namespace network_option

/// Reads a network as --mass-action and --halved ask.
crn::Network load_network(Invocation& invocation, const Source& source, formats::Format format);
/// Reads the command's own file, and applies --init too.
crn::Network load_network(Invocation& invocation);

}  // namespace microtome::cli
