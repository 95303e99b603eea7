#include "boolean/commands/commands.hpp"

#include "boolean/formats/readers.hpp"
#include "rs/commands/commands.hpp"

namespace microtome::boolean {

command::Notation notation() {
  using command::read_with;
  // A network is lowered to a reaction system as it is read, and so has all the commands of one.
  constexpr std::string_view kind = rs::model_kind;
  return {{
              {.name = "bnet",
               .kind = kind,
               .extensions = ".bnet .bn",
               .other_names = "boolnet",
               .dialects = "booleannet rules",
               .read = read_with<read_bnet>},
              {.name = "aeon", .kind = kind, .extensions = ".aeon", .read = read_with<read_aeon>},
              {.name = "booleannet",
               .kind = kind,
               .extensions = ".booleannet",
               .dialects = "bnet rules",
               .read = read_with<read_booleannet>},
              {.name = "rules",
               .kind = kind,
               .extensions = ".rules",
               .dialects = "bnet booleannet rxs brsim",
               .read = read_with<read_rules>},
              {.name = "boolsim", .kind = kind, .read = read_with<read_boolsim>},
              {.name = "cnet", .kind = kind, .extensions = ".cnet", .read = read_with<read_cnet>},
              {.name = "sbml-qual", .kind = kind, .extensions = ".sbml .xml", .read = read_with<read_sbml_qual>},
          },
          {async_check_command(), async_states_command(), async_attractors_command()}};
}

}  // namespace microtome::boolean
