// The options of every command that reads a reaction system.
#pragma once

#include "command/context.hpp"
#include "rs/model/model.hpp"

namespace microtome::rs::rs_option {

inline constexpr command::Option context{
    "--context", "FILE-OR-EXPRESSION",
    "The contexts, in place of the model's: a file, or a process such as '{a}^5.0'"};
inline constexpr command::Option steps{"--steps", "N", "Take at most N steps"};
inline constexpr command::Option init{"--init", "a,b", "The first result set, in place of the model's", true};
inline constexpr command::Option knockout{"--knockout", "a,b", "Entities that are never present", true};
inline constexpr command::Option force{"--force", "a,b", "Entities that are always present", true};

}  // namespace microtome::rs::rs_option

namespace microtome::rs {

/// `own`, and then --context, --init, --knockout and --force.
std::vector<command::Option> with_model_options(std::vector<command::Option> own);

/// The invocation's model, with those four options applied.
Model load_model(command::Invocation& call);
/// Another model, with the same options applied.
Model load_model(command::Invocation& call, const Source& source, command::Format format,
                 const command::Option& context = rs_option::context);
/// As load_model, without its warnings of supplies that nothing uses.
Model read_model(command::Invocation& call, const Source& source, command::Format format,
                 const command::Option& context = rs_option::context);

/// Warns of --seed if the model leaves nothing to chance.
void warn_of_unused_seed(command::Invocation& call, const Model& model);

/// The value of --steps. Without it, a context that can go on for ever gets `if_endless` steps.
Step steps_to_run(const command::Arguments& arguments, const Model& model, Step if_endless = 100);

/// The option's values as one text, joined by commas and named after the flag so that errors point into it.
std::optional<Source> option_source(const command::Arguments& arguments, const command::Option& option);

}  // namespace microtome::rs
