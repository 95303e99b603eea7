// What the commands about the long run share: how they are chosen, and how they load a network.
#pragma once

#include "boolean/commands/commands.hpp"
#include "boolean/model/readouts.hpp"
#include "boolean/sim/simulator.hpp"
#include "rs/commands/model_options.hpp"

namespace microtome::boolean {

struct NetworkOptions {
  bool async = false;
  rs::ModelOptions model;
};
OptionTable options_of(NetworkOptions& options);

/// What the options say, or else the file's format. Nothing if neither does.
std::optional<Update> update_asked(const Request& request, const command::ModelFile& file);

struct LoadedNetwork {
  rs::Model model;
  Network network;
  Update update = Update::Synchronous;
  /// If the question is about what this start can reach.
  std::optional<Space> start;
};

/// The model's first state, in which a node that may or may not be there is free.
Space first_space(const rs::Model& model);

/// What the option "init" means. In each case it also fixes the inputs, unless the request says otherwise.
enum class InitGives : std::uint8_t {
  Start,
  /// A start if it names a node that is no input.
  StartOrInputs,
  Inputs,
};

LoadedNetwork load_network(const NetworkOptions& options, Context& context, InitGives init,
                           Update by_default = Update::Synchronous);

/// Random, unless the network has a start or its file says how to draw one. Adds a line to the setting.
Starts starts_of(const LoadedNetwork& loaded, Context& context);

command::Option readouts_option(std::vector<std::string>& names);
/// With no names, the default ones.
std::vector<Readout> read_readouts(const std::vector<std::string>& names, LoadedNetwork& loaded,
                                   std::string_view id = "readouts");

command::Option long_run_option(bool& long_run);

/// "a, !b", or any assertion.
logic::Formula read_facts_or_assertion(rs::Model& model, const Source& text);

}  // namespace microtome::boolean
