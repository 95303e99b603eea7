#include "crn/commands/network_options.hpp"

#include "crn/formats/init_option.hpp"
#include "crn/formats/network_reader.hpp"

namespace microtome::crn {

Network load_network(command::Invocation& invocation, const Source& source, command::Format format) {
  const NetworkOptions options{.mass_action = invocation.has(network_option::mass_action),
                               .halved = invocation.has(network_option::halved)};
  Network network = read_network(source, format, options, invocation.warnings());
  if (format == command::Format::Crn)
    invocation.warn_unused(network_option::mass_action, "a .crn file has mass action already");
  const auto has_pairs = [](const Reaction& reaction) {
    return std::ranges::any_of(reaction.reactants, [](const Term& term) { return term.count > 1; });
  };
  // A mutant may have such a reaction where its original has none.
  if (invocation.command != "mutate" && std::ranges::none_of(network.reactions, has_pairs))
    invocation.warn_unused(network_option::halved, "no reaction takes two molecules of one species");
  return network;
}

Network load_network(command::Invocation& invocation) {
  Network network = load_network(invocation, invocation.source(), invocation.format());
  if (const auto counts = invocation.text(network_option::init)) {
    read_initial_counts(Source("--init", *counts), network);
  }
  return network;
}

}  // namespace microtome::crn
