#pragma once

#include "command/catalogue.hpp"

namespace microtome::boolean {

using command::Command;
using command::Context;
using command::OptionTable;
using command::Result;

command::Notation notation();

Command async_check_command();
Command async_states_command();
Command async_attractors_command();

}  // namespace microtome::boolean
