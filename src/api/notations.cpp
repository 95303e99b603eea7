#include "api/notations.hpp"

#include "api/detect.hpp"
#include "boolean/commands/commands.hpp"
#include "command/shards.hpp"
#include "crn/commands/commands.hpp"
#include "csp/commands/commands.hpp"
#include "cspoz/commands/commands.hpp"
#include "requirements/commands/commands.hpp"
#include "rs/commands/commands.hpp"

namespace microtome::api {

const command::Catalogue& catalogue() {
  static constexpr auto order = std::to_array<std::string_view>(
      {"info",   "run",    "slice",      "why",        "step",      "lint",    "check",  "states",
       "reduce", "graph",  "attractors", "phenotypes", "conserved", "compare", "screen", "intervene",
       "test",   "repair", "invariants", "mutate",     "convert",   "merge"});
  static const command::Catalogue all(
      {
          rs::notation(),
          boolean::notation(),
          crn::notation(),
          csp::notation(),
          cspoz::notation(),
          requirements::notation(),
          command::shard_notation(),
      },
      order, detect_format);
  return all;
}

}  // namespace microtome::api
