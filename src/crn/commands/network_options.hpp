#pragma once

#include "command/context.hpp"
#include "crn/model/network.hpp"

namespace microtome::crn {

/// Options of the commands that take a stochastic network.
namespace network_option {
inline constexpr command::Option init{"--init", "A=10,B=5", "Initial counts, in place of the model's"};
inline constexpr command::Option mass_action{"--mass-action", "",
                                             "Read each SBML law as mass action: k*A*A as k*A*(A-1)"};
inline constexpr command::Option halved{"--halved", "", "Give 2 A the propensity k*A*(A-1)/2, not k*A*(A-1)"};
inline constexpr command::Option max_firings{"--max-firings", "N",
                                             "Give up on a run after N firings (default 100000000)"};
}  // namespace network_option

/// Reads a network as --mass-action and --halved ask.
Network load_network(command::Invocation& invocation, const Source& source, command::Format format);
/// Reads the command's own file, and applies --init too.
Network load_network(command::Invocation& invocation);

}  // namespace microtome::crn
