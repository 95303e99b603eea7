#include "cli/rs/async.hpp"
#include "cli/rs/model_options.hpp"

namespace microtome::cli {
namespace {

Exit list_attractors(Invocation& call) {
  if (!call.has(rs_option::async)) throw InputError("'attractors' needs --async");
  return list_asynchronous_attractors(call, load_model(call));
}

const Registration attractors_registration({
    .name = "attractors",
    .kind = formats::ModelKind::ReactionSystem,
    .summary = "Find where runs end up",
    .example = "examples/repressilator.bnet --async",
    .options = with_model_options({rs_option::async, rs_option::most_attractors, option::html}),
    .run = list_attractors,
});

}  // namespace
}  // namespace microtome::cli
