#pragma once

#include "crn/commands/commands.hpp"
#include "crn/model/network.hpp"

namespace microtome::crn {

/// How the laws of a network are read.
struct KineticOptions {
  bool mass_action = false;
  bool halved = false;
};
OptionTable options_of(KineticOptions& options);
/// Where rates do not matter, only this one of the two does.
command::Option mass_action_option(KineticOptions& options);
command::Option init_option(std::optional<std::string>& counts);

Network read_network(const command::ModelFile& file, const KineticOptions& options, Context& context);
/// The request's own network, with any initial counts in place of its own.
Network load_network(const std::optional<std::string>& counts, const KineticOptions& options, Context& context);
/// Warns that halving changes nothing, if no reaction takes a pair.
void warn_if_no_pairs(const Network& network, Context& context);

}  // namespace microtome::crn
