// What screen and intervene share: their goals, and the changes that they may try.
#pragma once

#include "rs/commands/model_options.hpp"
#include "rs/perturb/changes.hpp"

namespace microtome::rs {

/// Which entities may be changed.
struct Candidates {
  std::vector<std::string> among;
  std::vector<std::string> exclude;
};
OptionTable options_of(Candidates& candidates);
/// The option of `intervene` for the size of the sets that it finds.
command::Option size_option(std::optional<std::uint64_t>& size);

/// The value of the option `id` as an assertion on the result. A name that the model has needs no quotes.
logic::Formula read_goal(Model& model, std::string_view id, const std::string& value);

/// Each change of a kind that can do something and that `candidates` allow. The context changes are withholding
/// what the environment supplies, and supplying that or what no reaction makes. What the model holds is never
/// changed.
Changes candidate_changes(const Model& model, const Candidates& candidates, Change::Kind kind, Context& context);

/// Lets the open entities come and go freely, unless the environment has choices or `options` give one.
void open_environment(Model& model, const ModelOptions& options, Context& context);

}  // namespace microtome::rs
