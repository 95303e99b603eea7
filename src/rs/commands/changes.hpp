// What screen and intervene share: their goals, and the changes that they may try.
#pragma once

#include "rs/commands/model_options.hpp"
#include "rs/perturb/trials.hpp"

namespace microtome::rs::rs_option {

inline constexpr command::Option among{"--among", "a,b", "Change only these entities", true};
inline constexpr command::Option exclude{"--exclude", "a,b", "Never change these entities", true};

}  // namespace microtome::rs::rs_option

namespace microtome::rs {

/// An option's value as an assertion on the result. A name that the model has needs no quotes.
logic::Formula read_goal(Model& model, const command::Arguments& arguments, const command::Option& option);

/// Each change of a kind that can do something and that --among and --exclude allow. The context changes are
/// withholding what the environment supplies, and supplying that or what no reaction makes. What --knockout and
/// --force hold is never changed.
Changes candidate_changes(const Model& model, command::Invocation& call, Change::Kind kind);

/// Lets the open entities come and go freely, unless the environment already has choices.
void open_environment(Model& model, command::Invocation& call);

}  // namespace microtome::rs
