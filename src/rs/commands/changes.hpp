// What screen and intervene share: their goals, and the changes that they may try.
#pragma once

#include "rs/perturb/trials.hpp"
#include "rs/commands/model_options.hpp"

namespace microtome::cli::rs_option {

inline constexpr Option among{"--among", "a,b", "Change only these entities", true};
inline constexpr Option exclude{"--exclude", "a,b", "Never change these entities", true};

}  // namespace microtome::cli::rs_option

namespace microtome::cli {

/// An option's value as an assertion on the result. A name that the model has needs no quotes.
logic::Formula read_goal(rs::Model& model, const Arguments& arguments, const Option& option);

/// Each change of a kind that can do something and that --among and --exclude allow. The context changes are
/// withholding what the environment supplies, and supplying that or what no reaction makes. What --knockout and
/// --force hold is never changed.
analysis::Changes candidate_changes(const rs::Model& model, Invocation& call, analysis::Change::Kind kind);

/// Lets the open entities come and go freely, unless the environment already has choices.
void open_environment(rs::Model& model, Invocation& call);

}  // namespace microtome::cli
