#include <ostream>

#include "rs/commands/properties.hpp"
#include "rs/commands/reports/reduction.hpp"
#include "rs/formats/writers.hpp"
#include "support/text.hpp"

namespace microtome::rs {
namespace {

command::Exit reduce_reaction_system(command::Invocation& call) {
  Model model = load_model(call);
  std::vector<Property> properties = chosen_properties(call, model);
  std::vector<logic::Formula> formulas;
  for (std::size_t i = 0; i < properties.size(); ++i) {
    std::ranges::copy(formulas_behind(model, properties[i].formula), std::back_inserter(formulas));
    const auto earlier = std::span(properties).first(i);
    if (!properties[i].place.source || std::ranges::count(earlier, properties[i].name, &Property::name) > 0) {
      properties[i].name = fmt::format("given-{}", i + 1);
    }
  }
  const Reduction reduction = reduce(model, formulas);
  const auto path = call.text(option::output);
  if (path) {
    const Conversion conversion =
        convert(compacted(reduction, std::move(properties)), command::Format::Rxs, call.budget());
    if (!conversion.losses.empty()) {
      throw InputError("the reduced model is written as .rxs, which cannot keep " + prose_list(conversion.losses),
                       "leave out -o to see what can be removed; 'check' reduces the model by itself");
    }
    call.write_output([&](std::ostream& out) { out << conversion.text; });
  }
  call.print(reduction_report(model, reduction, path));
  return command::Exit::Done;
}

const command::Registration reduce_registration({
    .name = "reduce",
    .kind = command::ModelKind::ReactionSystem,
    .summary = "Cut a model down to what a property depends on",
    .example = "examples/crossing.rxs --property safe -o small.rxs",
    .options = with_model_options({rs_option::property}),
    .run = reduce_reaction_system,
});

}  // namespace
}  // namespace microtome::rs
