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
Command permissive_check_command();
Command attractors_command();
Command run_command();
Command why_command();
Command phenotypes_command();
Command screen_command();
Command intervene_command();
Command graph_command();
Command test_command();
Command repair_command();
Command family_test_command();
Command family_phenotypes_command();
Command family_check_command();

}  // namespace microtome::boolean
