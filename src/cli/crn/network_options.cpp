#include "cli/crn/network_options.hpp"

#include "formats/crn/init_option.hpp"
#include "formats/crn/network_reader.hpp"

namespace microtome::cli {

crn::Network load_network(Invocation& invocation, const Source& source, formats::Format format) {
  const formats::NetworkOptions options{.mass_action = invocation.has(network_option::mass_action),
                                        .halved = invocation.has(network_option::halved)};
  return formats::read_network(source, format, options, invocation.warnings());
}

crn::Network load_network(Invocation& invocation) {
  crn::Network network = load_network(invocation, invocation.source(), invocation.format());
  if (const auto counts = invocation.text(network_option::init)) {
    formats::read_initial_counts(Source("--init", *counts), network);
  }
  return network;
}

}  // namespace microtome::cli
