#include "crn/commands/network_options.hpp"

#include "crn/formats/init_option.hpp"
#include "crn/formats/network_reader.hpp"

namespace microtome::cli {

crn::Network load_network(Invocation& invocation, const Source& source, formats::Format format) {
  const formats::NetworkOptions options{.mass_action = invocation.has(network_option::mass_action),
                                        .halved = invocation.has(network_option::halved)};
  crn::Network network = formats::read_network(source, format, options, invocation.warnings());
  if (format == formats::Format::Crn)
    invocation.warn_unused(network_option::mass_action, "a .crn file has mass action already");
  const auto has_pairs = [](const crn::Reaction& reaction) {
    return std::ranges::any_of(reaction.reactants, [](const crn::Term& term) { return term.count > 1; });
  };
  // A mutant may have such a reaction where its original has none.
  if (invocation.command != "mutate" && std::ranges::none_of(network.reactions, has_pairs))
    invocation.warn_unused(network_option::halved, "no reaction takes two molecules of one species");
  return network;
}

crn::Network load_network(Invocation& invocation) {
  crn::Network network = load_network(invocation, invocation.source(), invocation.format());
  if (const auto counts = invocation.text(network_option::init)) {
    formats::read_initial_counts(Source("--init", *counts), network);
  }
  return network;
}

}  // namespace microtome::cli
