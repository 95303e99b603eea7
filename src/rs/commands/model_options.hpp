// The options of every command that reads a reaction system.
#pragma once

#include "command/context.hpp"
#include "rs/model/model.hpp"

namespace microtome::cli::rs_option {

inline constexpr Option context{"--context", "FILE-OR-EXPRESSION",
                                "The contexts, in place of the model's: a file, or a process such as '{a}^5.0'"};
inline constexpr Option steps{"--steps", "N", "Take at most N steps"};
inline constexpr Option init{"--init", "a,b", "The first result set, in place of the model's", true};
inline constexpr Option knockout{"--knockout", "a,b", "Entities that are never present", true};
inline constexpr Option force{"--force", "a,b", "Entities that are always present", true};

}  // namespace microtome::cli::rs_option

namespace microtome::cli {

/// `own`, and then --context, --init, --knockout and --force.
std::vector<Option> with_model_options(std::vector<Option> own);

/// The invocation's model, with those four options applied.
rs::Model load_model(Invocation& call);
/// Another model, with the same options applied.
rs::Model load_model(Invocation& call, const Source& source, formats::Format format,
                     const Option& context = rs_option::context);
/// As load_model, without its warnings of supplies that nothing uses.
rs::Model read_model(Invocation& call, const Source& source, formats::Format format,
                     const Option& context = rs_option::context);

/// Warns of --seed if the model leaves nothing to chance.
void warn_of_unused_seed(Invocation& call, const rs::Model& model);

/// The value of --steps. Without it, a context that can go on for ever gets `if_endless` steps.
rs::Step steps_to_run(const Arguments& arguments, const rs::Model& model, rs::Step if_endless = 100);

/// The option's values as one text, joined by commas and named after the flag so that errors point into it.
std::optional<Source> option_source(const Arguments& arguments, const Option& option);

}  // namespace microtome::cli
