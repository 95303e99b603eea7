// What the commands that take a table of observations share.
#pragma once

#include "boolean/commands/network_options.hpp"
#include "boolean/data/judge.hpp"

namespace microtome::boolean {

struct CaseOptions {
  std::optional<std::string> cases;
  std::optional<double> threshold;
  bool some = false;
  NetworkOptions network;
};
OptionTable options_of(CaseOptions& options, bool needs_table);

struct LoadedCases {
  rs::Model model;
  std::vector<Case> cases;
  Standard standard;
  /// What the request says of the inputs that it does not set by name. Each row has these, unless it sets them.
  Facts other_inputs;
};

/// Reads the model and any table, and says in the setting what it takes for a row to pass.
LoadedCases load_cases(const CaseOptions& options, Context& context, bool takes_open_rules = false);

}  // namespace microtome::boolean
