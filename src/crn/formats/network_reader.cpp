#include "crn/formats/network_reader.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "crn/formats/crn_reader.hpp"

namespace microtome::crn {
namespace {

/// Keeps the constant of the law. A species that the law reads and the reaction does not take is a catalyst.
void read_as_mass_action(const Network& network, Reaction& reaction, Warnings& warnings) {
  const auto product = monomial_form(*reaction.law);
  const auto is_count = [&](const Factor& factor) {
    return factor.offset == 0 && network.species[factor.variable].kind != Species::Kind::Parameter;
  };
  if (!product || !(product->constant >= 0) || std::isinf(product->constant) ||
      !std::ranges::all_of(product->factors, is_count)) {
    throw InputError(Diagnostic{
        .message = fmt::format("the law of {} is not a constant times a product of species",
                               equation_text(network, reaction)),
        .hint = "only such a law can be read as mass action; without --mass-action it is evaluated as written",
        .file = network.file,
        .line = reaction.line});
  }
  // A source that the law does not read is no factor of the rate.
  std::erase_if(reaction.reactants, [&](const Term& term) {
    return network.species[term.species].kind == Species::Kind::Boundary &&
           std::ranges::count(product->factors, term.species, &Factor::variable) == 0;
  });
  const Complex taken = reaction.reactants;
  for (const Factor& factor : product->factors) {
    if (std::ranges::count(taken, factor.variable, &Term::species) > 0) continue;
    add_term(reaction.reactants, {factor.variable});
    add_term(reaction.products, {factor.variable});
  }
  const auto has_its_order = [&](const Term& term) {
    return std::cmp_equal(std::ranges::count(product->factors, term.species, &Factor::variable), term.count);
  };
  if (const auto term = std::ranges::find_if_not(reaction.reactants, has_its_order);
      term != reaction.reactants.end()) {
    warnings.push_back({.message = fmt::format(
                            "--mass-action changes the order of {} in '{}' from {} to {}",
                            equation_text(network, reaction), network.species[term->species].name,
                            std::ranges::count(product->factors, term->species, &Factor::variable), term->count),
                        .hint = "without --mass-action its law is evaluated as written",
                        .file = network.file,
                        .line = reaction.line});
  }
  reaction.rate = product->constant;
  reaction.law.reset();
}

}  // namespace

Network read_network(const Source& source, command::Format format, const NetworkOptions& options,
                     Warnings& warnings) {
  if (command::kind_of(format) != command::ModelKind::StochasticNetwork) {
    throw InputError(Diagnostic{
        .message = fmt::format("this is {}, not a stochastic network", describe(command::kind_of(format))),
        .file = source.name()});
  }
  const bool sbml = format == command::Format::SbmlCore;
  if (sbml && options.halved && !options.mass_action) {
    throw InputError("--halved changes mass action, and SBML laws are evaluated as written", "add --mass-action");
  }
  Network network = sbml ? read_sbml_network(source, warnings) : read_crn(source, warnings);
  network.halved = options.halved;
  for (Reaction& reaction : network.reactions) {
    if (options.mass_action && reaction.law) read_as_mass_action(network, reaction, warnings);
  }
  return network;
}

}  // namespace microtome::crn
