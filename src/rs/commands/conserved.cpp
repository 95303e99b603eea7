#include "rs/commands/reports/conserved.hpp"

#include "rs/commands/model_options.hpp"

namespace microtome::rs {
namespace {

constexpr command::Option shown_part{"--show", "sets|dependencies|behaviour",
                                     "The conserved sets, their dependency graph, or the behaviour graph"};

command::Exit find_conserved(command::Invocation& call) {
  const Model model = load_model(call);
  const auto part = static_cast<ConservationPart>(call.choice(shown_part));
  const Conservation found = find_conservation(model, call.budget());
  call.emit(conservation_report(model, found, part, call.budget()));
  return command::Exit::Done;
}

const command::Registration conserved_registration({
    .name = "conserved",
    .kind = command::ModelKind::ReactionSystem,
    .summary = "Find the sets of entities that the reactions conserve",
    .example = "examples/heat-shock.rxs",
    .options = {shown_part, option::dot, option::svg},
    .run = find_conserved,
});

}  // namespace
}  // namespace microtome::rs
