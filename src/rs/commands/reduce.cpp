#include "rs/commands/commands.hpp"
#include "rs/commands/properties.hpp"
#include "rs/commands/reports/reduction.hpp"
#include "rs/formats/writers.hpp"
#include "support/text.hpp"

namespace microtome::rs {
namespace {

struct ReduceRequest {
  std::vector<std::string> properties;
  ModelOptions model;
};

OptionTable reduce_options(ReduceRequest& request) {
  return OptionTable{property_option(request.properties)} + options_of(request.model);
}

Result reduce_model(const ReduceRequest& request, Context& context) {
  const auto report = std::make_shared<ReductionReport>();
  Model& model = report->model = load_model(request.model, context, {.takes_free_inputs = true});
  std::vector<Property> properties = chosen_properties(request.properties, model, context);
  std::vector<logic::Formula> formulas;
  for (std::size_t i = 0; i < properties.size(); ++i) {
    std::ranges::copy(formulas_behind(model, properties[i].formula), std::back_inserter(formulas));
    const auto earlier = std::span(properties).first(i);
    if (!properties[i].place.source || std::ranges::count(earlier, properties[i].name, &Property::name) > 0)
      properties[i].name = fmt::format("given-{}", i + 1);
  }

  const Reduction reduction = reduce(model, formulas);
  for (EntityId id = 0; id < model.entity_count(); ++id) {
    if (!reduction.entities.contains(id)) report->removed_entities.push_back(id);
  }
  for (ReactionId id = 0; id < model.reactions.size(); ++id) {
    if (!std::ranges::binary_search(reduction.reactions, id)) report->removed_reactions.push_back(id);
  }
  report->written = context.common().output;
  if (report->written) {
    const Conversion conversion = convert(compacted(reduction, std::move(properties)), "rxs", context.budget());
    if (!conversion.losses.empty()) {
      throw InputError(
          "the reduced model is written as .rxs, which cannot keep " + prose_list(conversion.losses),
          "leave out " OPTION("output") " to see what can be removed; 'check' reduces the model by itself");
    }
    context.write_model(conversion.text);
  }
  return {report};
}

}  // namespace

Command reduce_command() {
  return {.name = "reduce",
          .kind = model_kind,
          .summary = "Cut a model down to what a property depends on",
          .example = "examples/crossing.rxs --property safe -o small.rxs",
          .writes_model = true,
          .new_request = command::requests(reduce_options, reduce_model)};
}

}  // namespace microtome::rs
