#pragma once

#include "command/catalogue.hpp"
#include "requirements/model/model.hpp"

namespace microtome::requirements {

using command::Command;
using command::Context;
using command::OptionTable;
using command::Result;

inline constexpr std::string_view model_kind = "a list of requirements";

command::Notation notation();

/// The request's model. With `warns`, what `lint` finds becomes warnings.
Model load_model(Context& context, bool warns = true);

Command info_command();
Command lint_command();
Command states_command();
Command run_command();
Command why_command();
Command check_command();

}  // namespace microtome::requirements
