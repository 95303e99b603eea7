#include "csp/commands/commands.hpp"

#include "csp/formats/cspm_reader.hpp"

namespace microtome::csp {

command::Notation notation() {
  // A request adds its own expressions to the script, so each reads the script anew.
  const auto only_check = [](const Source& source, Warnings& warnings, const Budget& /*budget*/) {
    read_cspm(source, warnings);
    return std::any();
  };
  return {{{.name = "csp", .kind = script_kind, .extensions = ".csp", .dialects = "cspoz", .read = only_check}},
          {check_command(), states_command(), compare_command(), test_command()}};
}

}  // namespace microtome::csp
