#include "crn/commands/network_options.hpp"

#include "crn/formats/init_option.hpp"
#include "crn/formats/network_reader.hpp"

namespace microtome::crn {

command::Option mass_action_option(KineticOptions& options) {
  return {"mass-action",
          &options.mass_action,
          "",
          "Read each SBML law as mass action: k*A*A as k*A*(A-1)",
          {.setting = "Each law is read as mass action."}};
}

OptionTable options_of(KineticOptions& options) {
  return {mass_action_option(options),
          {"halved",
           &options.halved,
           "",
           "Give 2 A the propensity k*A*(A-1)/2, not k*A*(A-1)",
           {.setting = "2 A has the propensity k*A*(A-1)/2."}}};
}

command::Option init_option(std::optional<std::string>& counts) {
  return {"init", &counts, "A=10,B=5", "Initial counts, in place of the model's", {.setting = "At first"}};
}

Network read_network(const command::ModelFile& file, const KineticOptions& options, Context& context) {
  if (file.format->name == "sbml" && options.halved && !options.mass_action) {
    throw InputError(OPTION("halved") " changes mass action, and SBML laws are evaluated as written",
                     "add " OPTION("mass-action"));
  }
  auto network = file.read<Network>(network_kind, context.warnings(), context.budget());
  network.halved = options.halved;
  if (std::ranges::none_of(network.reactions, [](const Reaction& reaction) { return reaction.law.has_value(); }))
    context.warn_unused("mass-action", "every reaction has mass action already");
  if (options.mass_action) read_laws_as_mass_action(network, context.warnings());
  return network;
}

Network load_network(const std::optional<std::string>& counts, const KineticOptions& options, Context& context) {
  Network network = read_network(context.file(), options, context);
  if (counts) read_initial_counts(command::option_text("init", *counts), network);
  warn_if_no_pairs(network, context);
  context.flush_warnings();
  return network;
}

void warn_if_no_pairs(const Network& network, Context& context) {
  const auto has_pairs = [](const Reaction& reaction) {
    return std::ranges::any_of(reaction.reactants, [](const Term& term) { return term.count > 1; });
  };
  if (std::ranges::none_of(network.reactions, has_pairs))
    context.warn_unused("halved", "no reaction takes two molecules of one species");
}

}  // namespace microtome::crn
