#include "rs/commands/reports/conserved.hpp"

#include "rs/commands/model_options.hpp"

namespace microtome::cli {
namespace {

constexpr Option shown_part{"--show", "sets|dependencies|behaviour",
                            "The conserved sets, their dependency graph, or the behaviour graph"};

Exit find_conserved(Invocation& call) {
  const rs::Model model = load_model(call);
  const auto part = static_cast<report::ConservationPart>(call.choice(shown_part));
  const analysis::Conservation found = analysis::find_conservation(model, call.budget());
  call.emit(report::conservation_report(model, found, part, call.budget()));
  return Exit::Done;
}

const Registration conserved_registration({
    .name = "conserved",
    .kind = formats::ModelKind::ReactionSystem,
    .summary = "Find the sets of entities that the reactions conserve",
    .example = "examples/heat-shock.rxs",
    .options = {shown_part, option::dot, option::svg},
    .run = find_conserved,
});

}  // namespace
}  // namespace microtome::cli
