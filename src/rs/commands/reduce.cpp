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

/// The model in the format that the output file's name says, if that can hold it, and otherwise as .rxs.
std::string text_of(const Model& reduced, Context& context) {
  const std::string& path = *context.common().output;
  const command::Format* const named = context.catalogue().format_of_extension(path);
  if (named != nullptr && named->name != "rxs") {
    const std::string_view format = named->name == "sbml" ? "sbml-qual" : named->name;
    std::string obstacle = "is not a format that can be written";
    if (is_writable(format)) {
      Model bare = reduced;
      bare.properties.clear();
      const bool has_given_start = context.is_given("init");
      if (has_given_start) bare.initial.clear();
      Conversion conversion = convert(std::move(bare), format, context.budget());
      if (conversion.losses.empty()) {
        context.warn(fmt::format("'{}' is written without the properties{}", path,
                                 has_given_start ? " and " OPTION("init") : ""),
                     "give them again when you check it, or write a file whose name ends in .rxs");
        return std::move(conversion.text);
      }
      obstacle = "cannot keep " + prose_list(conversion.losses);
    }
    context.warn(fmt::format("'{}' is written as .rxs, since {} {}", path, format, obstacle),
                 "give it a name that ends in .rxs, so that it opens");
  }
  Conversion conversion = convert(reduced, "rxs", context.budget());
  if (!conversion.losses.empty()) {
    throw InputError(
        "the reduced model is written as .rxs, which cannot keep " + prose_list(conversion.losses),
        "leave out " OPTION("output") " to see what can be removed; 'check' reduces the model by itself");
  }
  return std::move(conversion.text);
}

Result reduce_model(const ReduceRequest& request, Context& context) {
  const auto report = std::make_shared<ReductionReport>();
  Model& model = report->model = load_model(request.model, context, {.takes_free_inputs = true});
  say_if_all_start_off(model, context);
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
  if (report->written) context.write_model(text_of(compacted(reduction, std::move(properties)), context));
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
