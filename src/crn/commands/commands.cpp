#include "crn/commands/commands.hpp"

#include "crn/formats/crn_reader.hpp"
#include "crn/formats/network_reader.hpp"
#include "crn/formats/suite_reader.hpp"

namespace microtome::crn {

command::Notation notation() {
  return {
      {
          {.name = "crn", .kind = network_kind, .extensions = ".crn", .read = command::read_with<read_crn>},
          {.name = "sbml", .kind = network_kind, .read = command::read_with<read_sbml_network>},
          {.name = "tests", .kind = suite_kind, .extensions = ".tests", .read_companions = read_files_of_suite},
      },
      {info_command(), run_command(), check_command(), states_command(), test_command(), mutate_command()}};
}

}  // namespace microtome::crn
